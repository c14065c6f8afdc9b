#include "core/passes/generate.h"

#include "core/diagnostics.h"
#include "core/passes/futile_promotion.h"
#include "core/status_macros.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/raw_ostream.h"

namespace kiln {
namespace {

class PassesWithErrata final : public llvm::legacy::PassManager {
 public:
  explicit PassesWithErrata(const Errata& errata) : errata_(errata) {}

  void add(llvm::Pass* pass) override {
    const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
    if (info == nullptr) return PassManager::add(pass);
    AddErrata({info->getPassArgument()});
    if (info->getPassArgument() == "licm")
      PassManager::add(SkipFutilePromotion(*pass).release());
    PassManager::add(pass);
    AddErrata(After(info->getPassArgument()));
  }

 private:
  void AddErrata(Before when) {
    for (std::unique_ptr<llvm::Pass>& rewrites : errata_.PassesFor(when))
      PassManager::add(rewrites.release());
  }

  const Errata& errata_;
};

}  // namespace

absl::StatusOr<std::string> GenerateCode(llvm::Module& module,
                                         llvm::TargetMachine& machine,
                                         llvm::CodeGenFileType type,
                                         const Errata& errata) {
  llvm::SmallString<0> code;
  {
    llvm::raw_svector_ostream stream(code);
    PassesWithErrata passes(errata);
    passes.add(
        new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    passes.add(new llvm::RuntimeLibraryInfoWrapper(module.getTargetTriple()));
    if (machine.addPassesToEmitFile(passes, stream, /*DwoOut=*/nullptr, type)) {
      return absl::InternalError("LLVM cannot emit this kind of file");
    }
    passes.run(module);
  }
  KILN_RETURN_IF_ERROR(errata.diagnostics().status());
  return std::string(code);
}

}  // namespace kiln
