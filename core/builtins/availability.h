// Which architectures have a builtin or an intrinsic.

#ifndef KILN_CORE_BUILTINS_AVAILABILITY_H_
#define KILN_CORE_BUILTINS_AVAILABILITY_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/builtins/catalog.h"

namespace kiln::builtins {

// The architecture of a job, among the target's others.
struct Chip {
  struct Other {
    std::string_view name;
    bool meets_requirement;
  };

  const Catalog& catalog;
  std::string name;
  // For the names in a requirement.
  std::function<bool(std::string_view feature)> has_feature;
  // All of the target's architectures, oldest first. Only for messages.
  std::vector<Other> (*survey)(std::string_view requirement);
};

// Empty if `chip` meets `requirement`. Else a message that says what `subject`
// needs, and which architectures have that.
std::string WhyMissing(const Chip& chip, std::string_view subject,
                       std::string_view requirement);

// What one of the vendor's intrinsics needs, by its name with any suffix.
// `type` is null if it is not known.
std::string RequirementOf(const Catalog& catalog, std::string_view name,
                          llvm::Intrinsic::ID id, llvm::FunctionType* type);

// WhyMissing for such an intrinsic.
std::string WhyMissing(const Chip& chip, std::string_view name,
                       llvm::Intrinsic::ID id, llvm::FunctionType* type);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_AVAILABILITY_H_
