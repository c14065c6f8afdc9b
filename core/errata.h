// An erratum is a small rewrite that keeps a module clear of one fault of LLVM.
// docs/errata.md lists them all, and tests/errata shows for each that the stock
// tools still have the fault.

#ifndef KILN_CORE_ERRATA_H_
#define KILN_CORE_ERRATA_H_

#include <functional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace llvm {
class Function;
class Instruction;
class MachineFunction;
class Module;
}  // namespace llvm

namespace kiln {

class Diagnostics;

// When a rewrite runs: before one of these steps, or before the pass of the
// code generator that has this name in `llc -debug-pass=Arguments`. A pass that
// the job's level of optimization leaves out takes its rewrites with it.
struct Before {
  bool operator==(const Before&) const = default;
  std::string_view step;
  // In its place, the pass that follows it.
  bool is_next = false;
};

constexpr Before After(std::string_view pass) { return {pass, true}; }

// It comes also with codegen-only, and again for each part of a cut module.
// Device libraries are not linked yet.
inline constexpr Before kBeforeOptimizer{"optimizer"};
// The module is optimized and checked.
inline constexpr Before kBeforeCodegen{"code generator"};

// The errata of one job. Those of one step run in the order of their adding,
// the rewrites of modules first.
class Errata {
 public:
  // Sees every instruction, so it has to be quick to turn one down. It may
  // erase that instruction and no later one. What it inserts, no other rewrite
  // of its step sees.
  using InstructionRewrite = std::function<void(llvm::Instruction&)>;
  // Only before the optimizer or the code generator.
  using ModuleRewrite = std::function<void(llvm::Module&)>;
  // Only before a pass that works on machine code.
  using MachineRewrite = std::function<void(llvm::MachineFunction&)>;

  explicit Errata(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  template <typename Rewrite>
  void Add(Before when, Rewrite rewrite) {
    entries_.push_back({when, std::move(rewrite)});
  }

  // For a rewrite that has to refuse the module.
  Diagnostics& diagnostics() const { return diagnostics_; }

  // Runs the rewrites of kBeforeOptimizer or of kBeforeCodegen.
  void Apply(Before when, llvm::Module& module) const;

  // These run those at a pass of the code generator.
  void Apply(Before when, llvm::Function& function) const;
  void Apply(Before when, llvm::MachineFunction& function) const;

  // Where it has rewrites of instructions, and where of machine code.
  struct Places {
    bool operator==(const Places&) const = default;
    std::vector<Before> of_instructions;
    std::vector<Before> of_machine_code;
  };
  Places places() const;

 private:
  struct Entry {
    Before when;
    std::variant<InstructionRewrite, ModuleRewrite, MachineRewrite> rewrite;
  };

  template <typename Rewrite>
  std::vector<const Rewrite*> Select(Before when) const;

  Diagnostics& diagnostics_;
  std::vector<Entry> entries_;
};

}  // namespace kiln

#endif  // KILN_CORE_ERRATA_H_
