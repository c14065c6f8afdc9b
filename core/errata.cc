#include "core/errata.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace kiln {
namespace {

using InstructionRewrites = std::vector<const Errata::InstructionRewrite*>;

void Rewrite(llvm::Function& function, const InstructionRewrites& rewrites) {
  // A rewrite may split blocks.
  const std::vector<llvm::Instruction*> all = [&] {
    const auto pointers =
        llvm::make_pointer_range(llvm::instructions(function));
    return std::vector(pointers.begin(), pointers.end());
  }();
  for (llvm::Instruction* instruction : all) {
    const llvm::WeakVH alive(instruction);
    for (const Errata::InstructionRewrite* rewrite : rewrites) {
      if (alive != nullptr) (*rewrite)(*instruction);
    }
  }
}

}  // namespace

template <typename Rewrite>
std::vector<const Rewrite*> Errata::Select(Before when) const {
  std::vector<const Rewrite*> found;
  for (const Entry& entry : entries_) {
    const auto* rewrite = std::get_if<Rewrite>(&entry.rewrite);
    if (rewrite != nullptr && entry.when == when) found.push_back(rewrite);
  }
  return found;
}

void Errata::Apply(Before when, llvm::Module& module) const {
  for (const ModuleRewrite* rewrite : Select<ModuleRewrite>(when))
    (*rewrite)(module);
  const InstructionRewrites rewrites = Select<InstructionRewrite>(when);
  if (rewrites.empty()) return;
  for (llvm::Function& function : module) Rewrite(function, rewrites);
}

void Errata::Apply(Before when, llvm::Function& function) const {
  Rewrite(function, Select<InstructionRewrite>(when));
}

void Errata::Apply(Before when, llvm::MachineFunction& function) const {
  for (const MachineRewrite* rewrite : Select<MachineRewrite>(when))
    (*rewrite)(function);
}

Errata::Places Errata::places() const {
  Places places;
  for (const auto& [when, rewrite] : entries_) {
    if (std::holds_alternative<InstructionRewrite>(rewrite))
      places.of_instructions.push_back(when);
    if (std::holds_alternative<MachineRewrite>(rewrite))
      places.of_machine_code.push_back(when);
  }
  return places;
}

}  // namespace kiln
