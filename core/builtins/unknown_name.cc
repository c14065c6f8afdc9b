#include "core/builtins/unknown_name.h"

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace kiln::builtins {
namespace {

namespace intrinsic = llvm::Intrinsic;

constexpr size_t kLongestName = 200;

// The word that follows "llvm." in the intrinsics of the target whose builtin
// or intrinsic `name` is, by its form or by LLVM's table. Empty if none's.
llvm::StringRef Owner(llvm::StringRef name) {
  llvm::StringRef previous;
  for (intrinsic::ID id = 1; id < intrinsic::num_intrinsics; ++id) {
    if (!intrinsic::isTargetIntrinsic(id)) continue;
    const llvm::StringRef prefix =
        intrinsic::getBaseName(id).split('.').second.split('.').first;
    if (prefix == previous) continue;
    previous = prefix;
    for (const char* form : {"llvm.{0}.", "__builtin_{0}_", "__{0}_"}) {
      if (name.starts_with(Format(form, prefix))) return prefix;
    }
    if (intrinsic::isTargetIntrinsic(
            intrinsic::getIntrinsicForClangBuiltin(prefix, name))) {
      return prefix;
    }
  }
  return "";
}

std::vector<llvm::StringRef> Candidates(const Catalog& catalog,
                                        bool intrinsics) {
  std::vector<llvm::StringRef> names;
  if (!intrinsics) {
    for (const Entry& entry : catalog.entries()) names.emplace_back(entry.name);
    return names;
  }
  for (intrinsic::ID id = 1; id < intrinsic::num_intrinsics; ++id) {
    const llvm::StringRef name = intrinsic::getBaseName(id);
    if (catalog.OwnsIntrinsic(name)) names.push_back(name);
  }
  return names;
}

// A name that only lacks its prefix comes before any misspelling.
llvm::StringRef Nearest(llvm::StringRef name,
                        const std::vector<llvm::StringRef>& candidates) {
  const std::string tail = "_" + name.str();
  return std::ranges::min(candidates, {}, [&](llvm::StringRef candidate) {
    return std::pair(!candidate.ends_with(tail), name.edit_distance(candidate));
  });
}

}  // namespace

std::string ExplainUnknownName(const Catalog& catalog,
                               std::string_view architecture,
                               llvm::StringRef name) {
  name = name.take_front(kLongestName);
  const bool is_intrinsic = name.starts_with("llvm.");
  const char* kind = is_intrinsic ? "intrinsic" : "builtin";
  const std::string_view owner = Owner(name);
  if (!owner.empty() && owner != catalog.prefix()) {
    return Format(
        "{0} is another target's {1} ({2}), which {3} does not have; put it "
        "behind an OP_BRANCH_IF_TARGET",
        name, kind, owner, architecture);
  }
  if (is_intrinsic &&
      intrinsic::lookupIntrinsicID(name) != intrinsic::not_intrinsic) {
    return Format(
        "{0} is a target-independent intrinsic, and OP_BUILTIN calls only the "
        "target's own (llvm.{1}.*); use Kiln IR's operations instead",
        name, catalog.prefix());
  }
  return Format("unknown {0} '{1}'; did you mean '{2}'?{3}", kind, name,
                Nearest(name, Candidates(catalog, is_intrinsic)),
                is_intrinsic ? ""
                             : Format(" `kiln builtins --arch {0}` lists them",
                                      architecture));
}

}  // namespace kiln::builtins
