#include "core/builtins/catalog.h"

#include <algorithm>

#include "core/text.h"
#include "llvm/Support/GlobPattern.h"

namespace kiln::builtins {

namespace {

namespace intrinsic = llvm::Intrinsic;

llvm::GlobPattern Glob(std::string_view pattern) {
  return llvm::cantFail(
      llvm::GlobPattern::create(pattern, /*MaxSubPatterns=*/1024));
}

}  // namespace

void Correct(std::vector<Entry>& entries, std::string_view prefix,
             std::span<const Correction> corrections) {
  const auto term = [](llvm::StringRef text) {
    return text.contains('|') ? Format("({0})", text) : text.str();
  };
  for (const auto& [pattern, requirement] : corrections) {
    const llvm::GlobPattern glob = Glob(pattern);
    const auto matches = [&](const Entry& entry) {
      llvm::StringRef name = entry.name;
      return name.consume_front(prefix) && glob.match(name);
    };
    if (requirement.empty()) std::erase_if(entries, matches);
    for (Entry& entry : llvm::make_filter_range(entries, matches)) {
      entry.requirement =
          entry.requirement.empty()
              ? std::string(requirement)
              : term(entry.requirement) + "," + term(requirement);
    }
  }
}

Catalog::Catalog(std::string_view prefix, std::vector<Entry> (*read_entries)(),
                 RecipeFinder find_recipe, std::span<const Family> families)
    : prefix_(prefix),
      intrinsic_prefix_(Format("llvm.{0}.", prefix)),
      read_entries_(read_entries),
      find_recipe_(find_recipe),
      families_(families) {}

std::span<const Entry> Catalog::entries() const {
  if (entries_.empty()) {
    entries_ = read_entries_();
    std::ranges::sort(entries_, {}, &Entry::name);
  }
  return entries_;
}

const Entry* Catalog::Find(std::string_view name) const {
  const std::span<const Entry> all = entries();
  const auto found = std::ranges::lower_bound(all, name, {}, &Entry::name);
  return found != all.end() && found->name == name ? &*found : nullptr;
}

Recipe Catalog::RecipeOf(const Entry& entry) const {
  const intrinsic::ID id =
      intrinsic::getIntrinsicForClangBuiltin(prefix_, entry.name);
  return id != intrinsic::not_intrinsic ? Recipe{id}
                                        : find_recipe_(*this, entry.name);
}

intrinsic::ID Catalog::IntrinsicNamed(llvm::StringRef words) const {
  if (intrinsics_.empty()) {
    for (intrinsic::ID id = 1; id < intrinsic::num_intrinsics; ++id) {
      llvm::StringRef name = intrinsic::getBaseName(id);
      if (!name.consume_front(intrinsic_prefix_)) continue;
      std::string key = name.str();
      std::ranges::replace(key, '.', '_');
      intrinsics_[key] = id;
    }
  }
  return intrinsics_.lookup(words);
}

llvm::ArrayRef<const Entry*> Catalog::BuiltinsOf(
    intrinsic::ID intrinsic) const {
  if (users_.empty()) {
    for (const Entry& entry : entries()) {
      users_[RecipeOf(entry).intrinsic].push_back(&entry);
    }
  }
  const auto found = users_.find(intrinsic);
  if (found == users_.end()) return {};
  return found->second;
}

const Family* Catalog::FamilyOf(llvm::StringRef name) const {
  name.consume_front(intrinsic_prefix_);
  for (const Family& family : families_) {
    // Most rows are ruled out before their glob has to be built.
    const std::string_view start =
        family.pattern.substr(0, family.pattern.find_first_of("*?[{"));
    if (name.starts_with(start) && Glob(family.pattern).match(name)) {
      return &family;
    }
  }
  return nullptr;
}

bool Catalog::OwnsIntrinsic(llvm::StringRef name) const {
  return name.starts_with(intrinsic_prefix_);
}

}  // namespace kiln::builtins
