#include "core/builtins/availability.h"

#include <algorithm>
#include <optional>

#include "core/builtins/requirement.h"
#include "core/builtins/signature.h"
#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::builtins {
namespace {

// As in "a, c to f, and k and later".
std::string InWords(const std::vector<Chip::Other>& all) {
  constexpr int kLongestList = 3;
  llvm::SmallVector<std::string> runs;
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::find_if(first, all.end(), [&](const auto& other) {
      return other.meets_requirement != first->meets_requirement;
    });
    if (first->meets_requirement && end - first > kLongestList) {
      runs.push_back(end == all.end()
                         ? Format("{0} and later", first->name)
                         : Format("{0} to {1}", first->name, (end - 1)->name));
    } else if (first->meets_requirement) {
      for (; first != end; ++first) runs.emplace_back(first->name);
    }
    first = end;
  }
  return llvm::join(runs, ", ");
}

// LLVM records no requirements for intrinsics, so those of its builtins stand
// in: the builtins with the intrinsic's type, or all if none has it.
std::string RequirementOfBuiltins(const Catalog& catalog,
                                  llvm::Intrinsic::ID id,
                                  llvm::FunctionType* type) {
  llvm::ArrayRef<const Entry*> entries = catalog.BuiltinsOf(id);
  const auto alike = llvm::filter_to_vector(entries, [&](const Entry* entry) {
    if (type == nullptr) return false;
    const std::optional<Signature> signature =
        ParseClangSignature(entry->signature, type->getContext());
    return signature && signature->type == type;
  });
  if (!alike.empty()) entries = alike;
  llvm::SmallVector<llvm::StringRef> alternatives;
  for (const Entry* entry : entries) {
    if (entry->requirement.empty()) return "";
    if (!llvm::is_contained(alternatives, entry->requirement)) {
      alternatives.push_back(entry->requirement);
    }
  }
  return llvm::join(alternatives, "|");
}

}  // namespace

std::string WhyMissing(const Chip& chip, std::string_view subject,
                       std::string_view requirement) {
  const std::string unmet = Unmet(requirement, chip.has_feature);
  if (unmet.empty()) return "";
  const std::string others = InWords(chip.survey(requirement));
  if (others.empty()) {
    return Format(
        "{0} is not available on {1}, nor on any other architecture that Kiln "
        "compiles for",
        subject, chip.name);
  }
  return Format("{0} is not available on {1} (needs {2}); it is on {3}",
                subject, chip.name, unmet, others);
}

std::string RequirementOf(const Catalog& catalog, std::string_view name,
                          llvm::Intrinsic::ID id, llvm::FunctionType* type) {
  const Family* family = catalog.FamilyOf(name);
  return family != nullptr ? std::string(family->requirement)
                           : RequirementOfBuiltins(catalog, id, type);
}

std::string WhyMissing(const Chip& chip, std::string_view name,
                       llvm::Intrinsic::ID id, llvm::FunctionType* type) {
  return WhyMissing(chip, name, RequirementOf(chip.catalog, name, id, type));
}

}  // namespace kiln::builtins
