// One vendor's builtins, and how each becomes LLVM IR.

#ifndef KILN_CORE_BUILTINS_CATALOG_H_
#define KILN_CORE_BUILTINS_CATALOG_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/lowering.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace kiln::builtins {

// A row of clang's table.
struct Entry {
  std::string_view name;
  // In clang's notation, as in "WUiUiUiIi".
  std::string_view signature;
  // See requirement.h.
  std::string requirement;
};

// Where clang's table promises more than the code generator keeps.
struct Correction {
  // A glob, which may have {a,b}, for names without their prefix.
  std::string_view pattern;
  // Needed besides what clang asks for. Empty if no architecture has them.
  std::string_view requirement;
};

// Applies `corrections` to the entries whose names start with `prefix`.
void Correct(std::vector<Entry>& entries, std::string_view prefix,
             std::span<const Correction> corrections);

// What a group of the vendor's intrinsics needs. The first row that matches
// counts, and replaces what the intrinsic's builtins say.
struct Family {
  // A glob, which may have {a,b}, for whole names without "llvm.VENDOR.".
  std::string_view pattern;
  // See requirement.h. Empty if all architectures have them, and kNowhere if
  // none has.
  std::string_view requirement;
};

inline constexpr std::string_view kNowhere = "nowhere";

// A call whose operands have been checked against the builtin's signature.
struct Call {
  Builder& b;
  const Lowering& target;
  llvm::StringRef name;
  llvm::Type* result;
  llvm::ArrayRef<llvm::Value*> arguments;
};

// How a builtin is lowered. If neither is set, Kiln does not offer it.
struct Recipe {
  // Takes the builtin's operands, in their order.
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
  // Or code of its own. A failed status holds the message for the user.
  absl::StatusOr<llvm::Value*> (*emit)(const Call& call) = nullptr;
};

// Not thread-safe: the entries and the indices are built at their first use,
// which takes milliseconds that a small compile would notice.
class Catalog {
 public:
  // Gives the recipe of a builtin that LLVM does not tie to an intrinsic.
  using RecipeFinder = Recipe (*)(const Catalog& catalog, llvm::StringRef name);

  // The vendor's intrinsics are named "llvm.`prefix`.*".
  Catalog(std::string_view prefix, std::vector<Entry> (*read_entries)(),
          RecipeFinder find_recipe, std::span<const Family> families);

  std::string_view prefix() const { return prefix_; }

  // In the order of their names.
  std::span<const Entry> entries() const;

  // Null if clang has no such builtin.
  const Entry* Find(std::string_view name) const;

  Recipe RecipeOf(const Entry& entry) const;

  // The vendor's intrinsic "llvm.`prefix`.a.b" for "a_b", or not_intrinsic.
  llvm::Intrinsic::ID IntrinsicNamed(llvm::StringRef words) const;

  // The builtins whose recipe is `intrinsic`.
  llvm::ArrayRef<const Entry*> BuiltinsOf(llvm::Intrinsic::ID intrinsic) const;

  // Null if no row matches the intrinsic's name.
  const Family* FamilyOf(llvm::StringRef name) const;

  // Whether `name` has the form of the vendor's intrinsics.
  bool OwnsIntrinsic(llvm::StringRef name) const;

 private:
  std::string_view prefix_;
  std::string intrinsic_prefix_;
  std::vector<Entry> (*read_entries_)();
  RecipeFinder find_recipe_;
  std::span<const Family> families_;

  mutable std::vector<Entry> entries_;
  mutable llvm::StringMap<llvm::Intrinsic::ID> intrinsics_;
  mutable llvm::DenseMap<llvm::Intrinsic::ID, std::vector<const Entry*>> users_;
};

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_CATALOG_H_
