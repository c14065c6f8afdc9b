#include "core/passes/generate.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/codegen.h"
#include "core/diagnostics.h"
#include "core/passes/futile_promotion.h"
#include "core/status_macros.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/raw_ostream.h"

namespace kiln {
namespace {

// These run the errata of whichever job the code generator works for.
class InstructionErrata final : public llvm::FunctionPass {
 public:
  InstructionErrata(const Errata* const& errata, Before when)
      : FunctionPass(id_), errata_(errata), when_(when) {}

  llvm::StringRef getPassName() const override { return "Kiln's errata"; }

  bool runOnFunction(llvm::Function& function) override {
    errata_->Apply(when_, function);
    return true;
  }

 private:
  static inline char id_ = 0;
  const Errata* const& errata_;
  Before when_;
};

class MachineErrata final : public llvm::MachineFunctionPass {
 public:
  MachineErrata(const Errata* const& errata, Before when)
      : MachineFunctionPass(id_), errata_(errata), when_(when) {}

  llvm::StringRef getPassName() const override { return "Kiln's errata"; }

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    errata_->Apply(when_, function);
    return true;
  }

 private:
  static inline char id_ = 0;
  const Errata* const& errata_;
  Before when_;
};

// What decides which passes there are.
struct Recipe {
  bool operator==(const Recipe&) const = default;

  // Null if the passes are for one job.
  std::shared_ptr<llvm::TargetMachine> shared_machine;
  llvm::CodeGenFileType type;
  Errata::Places places;
};

class CodeGenerator {
 public:
  explicit CodeGenerator(Recipe recipe) : recipe_(std::move(recipe)) {}

  const Recipe& recipe() const { return recipe_; }

  absl::Status SetUp(llvm::TargetMachine& machine) {
    const llvm::Triple& triple = machine.getTargetTriple();
    passes_.add(new llvm::TargetLibraryInfoWrapperPass(triple));
    passes_.add(new llvm::RuntimeLibraryInfoWrapper(triple));
    if (machine.addPassesToEmitFile(passes_, stream_, /*DwoOut=*/nullptr,
                                    recipe_.type)) {
      return absl::InternalError("LLVM cannot emit this kind of file");
    }
    return absl::OkStatus();
  }

  std::string Run(llvm::Module& module, const Errata& errata) {
    errata_ = &errata;
    passes_.run(module);
    return std::string(std::exchange(code_, {}));
  }

 private:
  class Passes final : public llvm::legacy::PassManager {
   public:
    explicit Passes(const CodeGenerator& owner) : owner_(owner) {}

    void add(llvm::Pass* pass) override {
      const llvm::PassInfo* info =
          llvm::Pass::lookupPassInfo(pass->getPassID());
      if (info == nullptr) return PassManager::add(pass);
      AddErrata({info->getPassArgument()});
      if (info->getPassArgument() == "licm")
        PassManager::add(SkipFutilePromotion(*pass).release());
      PassManager::add(pass);
      AddErrata(After(info->getPassArgument()));
    }

   private:
    void AddErrata(Before when) {
      const Errata::Places& places = owner_.recipe_.places;
      if (llvm::is_contained(places.of_instructions, when))
        PassManager::add(new InstructionErrata(owner_.errata_, when));
      if (llvm::is_contained(places.of_machine_code, when))
        PassManager::add(new MachineErrata(owner_.errata_, when));
    }

    const CodeGenerator& owner_;
  };

  Recipe recipe_;
  const Errata* errata_ = nullptr;
  llvm::SmallString<0> code_;
  llvm::raw_svector_ostream stream_{code_};
  Passes passes_{*this};
};

// Assembly can define macros and count its own uses, and debug information
// starts tables. LLVM does not clear all of that for the next module.
bool MayLeaveTraces(const llvm::Module& module) {
  if (!module.getModuleInlineAsm().empty() ||
      !module.debug_compile_units().empty())
    return true;
  return llvm::any_of(module, [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), [](const auto& each) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
      return call != nullptr && call->isInlineAsm();
    });
  });
}

}  // namespace

absl::StatusOr<std::string> GenerateCode(llvm::Module& module,
                                         llvm::TargetMachine& machine,
                                         llvm::CodeGenFileType type,
                                         const Errata& errata) {
  constexpr size_t kMostKept = 4;
  // The last used comes last.
  static auto& kept = *new std::vector<std::unique_ptr<CodeGenerator>>;

  Recipe recipe{FindShared(machine), type, errata.places()};
  // The printer of assembly remembers which section it has named.
  if (recipe.shared_machine &&
      (type != llvm::CodeGenFileType::ObjectFile || MayLeaveTraces(module)))
    recipe.shared_machine = nullptr;
  std::unique_ptr<CodeGenerator> generator;
  if (const auto found =
          std::ranges::find(kept, recipe, &CodeGenerator::recipe);
      found != kept.end()) {
    generator = std::move(*found);
    kept.erase(found);
  } else {
    generator = std::make_unique<CodeGenerator>(recipe);
    KILN_RETURN_IF_ERROR(generator->SetUp(machine));
  }
  std::string code = generator->Run(module, errata);
  KILN_RETURN_IF_ERROR(errata.diagnostics().status());
  if (recipe.shared_machine) {
    if (kept.size() == kMostKept) kept.erase(kept.begin());
    kept.push_back(std::move(generator));
  }
  return code;
}

}  // namespace kiln
