#ifndef KILN_INPUTS_SOURCE_CLANG_ASSUMPTIONS_H_
#define KILN_INPUTS_SOURCE_CLANG_ASSUMPTIONS_H_

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "inputs/source/clang/arguments.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Decl;
class Sema;
}  // namespace clang

namespace kiln::source {

// A template that is instantiated before the end of the file takes it that no
// more will be declared of what it looks for: overloads, specializations and
// the definitions of classes. These are the names of all that.
class Assumptions {
 public:
  using Names = std::set<std::string, std::less<>>;

  Assumptions() = default;
  // Of what Save has given.
  explicit Assumptions(std::string_view saved);

  std::string Save() const;

  // Adds those that `sema` makes while `instantiate` runs.
  void Record(clang::Sema& sema, llvm::function_ref<void()> instantiate);

  // Whether `later`, or something in it, might have changed an instance.
  bool AreBrokenBy(const clang::Decl& later, const FrontendJob& job) const;

 private:
  Names names_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_ASSUMPTIONS_H_
