#ifndef KILN_INPUTS_SOURCE_CLANG_PRECOMPILE_H_
#define KILN_INPUTS_SOURCE_CLANG_PRECOMPILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/source/clang/prefix.h"

namespace kiln::source {

// The first layers of a prefix, as a site remembers them.
class Precompiled {
 public:
  using Facts = worker::v1::Prefix;

  // Runs clang, with these of the user's macros.
  static Precompiled Make(const Setup& setup, const Prefix& prefix, int layers,
                          const std::vector<std::string>& macros);

  // Nothing but a state.
  static Precompiled With(Facts::State state);

  // Of what value() has given.
  explicit Precompiled(Site::Value value);

  const Site::Value& value() const { return value_; }
  const Facts& facts() const { return facts_; }
  // clang's file.
  std::string_view header() const { return header_; }
  Assumptions assumptions() const { return Assumptions(assumptions_); }

  // May be true by chance.
  bool Mentions(llvm::StringRef identifier) const;

 private:
  Precompiled(std::string header, const Assumptions& assumptions,
              const Facts& facts);

  Site::Value value_;
  Facts facts_;
  std::string_view header_;
  std::string_view assumptions_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_PRECOMPILE_H_
