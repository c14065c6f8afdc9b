#include "targets/nvptx/builtins/catalog.h"

#include <cstdint>
#include <string>
#include <vector>

#include "core/builtins/requirement.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringTable.h"
#include "targets/nvptx/builtins/families.h"
#include "targets/nvptx/builtins/recipes.h"

namespace kiln::nvptx {
namespace {

// What the rows of clang's table are written in.
// NOLINTBEGIN(readability-identifier-naming)
enum class HeaderDesc : uint8_t { NO_HEADER };
constexpr int ALL_LANGUAGES = 0;
// NOLINTEND(readability-identifier-naming)
struct Builtin {
  struct Info {
    struct StrOffsets {
      unsigned name, signature, attributes, features;
    } offsets;
    HeaderDesc header;
    int languages;
  };
};

#define GET_BUILTIN_STR_TABLE
#include "clang/Basic/BuiltinsNVPTX.inc"
#undef GET_BUILTIN_STR_TABLE

constexpr Builtin::Info kClangTable[] = {
#define GET_BUILTIN_INFOS
#include "clang/Basic/BuiltinsNVPTX.inc"
#undef GET_BUILTIN_INFOS
};

constexpr builtins::Correction kCorrections[] = {
    {"fm{ax,in}_ftz_{,nan_}bf16*", ""},
    {"lg2_approx_d", ""},
    // It takes a string literal.
    {"reflect", ""},
    {"shfl_{up,down,bfly,idx}_*", "!sm_70|!ptx64"},
    {"vote_{all,any,uni,ballot}", "!sm_70|!ptx64"},
};

// clang names every architecture and PTX version that will do, in rising order.
// For Kiln "sm_80" and "ptx70" mean that or later, so the list ends at the
// first name without a suffix.
std::string Shortened(llvm::StringRef features) {
  llvm::SmallVector<std::string> clauses;
  for (const llvm::StringRef clause : llvm::split(features, ',')) {
    llvm::SmallVector<llvm::StringRef> names;
    for (const llvm::StringRef name : llvm::split(clause, '|')) {
      names.push_back(name.trim("()"));
      if (names.back().empty() || llvm::isDigit(names.back().back())) break;
    }
    clauses.push_back(
        Format(names.size() > 1 ? "({0})" : "{0}", llvm::join(names, "|")));
  }
  return llvm::join(clauses, ",");
}

std::vector<builtins::Entry> ReadClangTable() {
  std::vector<builtins::Entry> entries;
  for (const Builtin::Info& row : kClangTable) {
    entries.push_back({BuiltinStrings[row.offsets.name],
                       BuiltinStrings[row.offsets.signature],
                       Shortened(BuiltinStrings[row.offsets.features])});
  }
  builtins::Correct(entries, kBuiltinPrefix, kCorrections);
  return entries;
}

auto FeaturesOf(const Architecture& architecture, Version ptx) {
  return [&architecture, ptx](std::string_view feature) {
    return HasFeature(architecture, ptx, feature).value_or(false);
  };
}

// Each architecture with the PTX version that it needs, or its newest.
std::vector<builtins::Chip::Other> Survey(std::string_view requirement) {
  constexpr Version kAnyPtx = {99, 0};
  std::vector<builtins::Chip::Other> all;
  for (const Architecture& other : Architectures()) {
    const auto meets = [&](Version ptx) {
      return builtins::Unmet(requirement, FeaturesOf(other, ptx)).empty();
    };
    all.push_back({other.name, meets(other.first_ptx) ||
                                   meets(other.last_ptx.value_or(kAnyPtx))});
  }
  return all;
}

}  // namespace

builtins::Chip DescribeChip(const Architecture& architecture, Version ptx) {
  static const auto* const catalog = new builtins::Catalog(
      "nvvm", ReadClangTable, FindRecipe, IntrinsicFamilies());
  return {*catalog,
          Format("{0} with PTX {1}", architecture.name, ptx.ToString()),
          FeaturesOf(architecture, ptx), Survey};
}

}  // namespace kiln::nvptx
