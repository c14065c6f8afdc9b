#include "core/device_library.h"

#include <algorithm>
#include <vector>

#include "core/status_macros.h"
#include "core/symbols.h"
#include "core/text.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace kiln {
namespace {

// A call through another type than the definition's would be undefined.
absl::Status CheckType(const llvm::GlobalValue& declaration,
                       const llvm::GlobalValue& definition,
                       Diagnostics& diagnostics) {
  if (declaration.getValueType() == definition.getValueType() ||
      !llvm::isa<llvm::Function>(definition)) {
    return absl::OkStatus();
  }
  return diagnostics.Error(codes::kLinkError,
                           Format("{0} is declared as '{1}', but the device "
                                  "library defines it as '{2}'",
                                  QuotedSymbol(declaration.getName()),
                                  Printed(*declaration.getValueType()),
                                  Printed(*definition.getValueType())),
                           PlaceOfFirstUse(declaration));
}

// Links what `library` defines of `wanted`, and adds it to `linked`. Returns
// whether there was anything.
absl::StatusOr<bool> LinkLibrary(
    llvm::Module& module, const DeviceLibrary& library,
    const std::vector<const llvm::GlobalValue*>& wanted,
    const std::string& unsupported, llvm::StringSet<>& linked,
    Diagnostics& diagnostics) {
  const auto lacks = [&](const llvm::GlobalValue* symbol) {
    return library.IsKnownToLack(symbol->getName());
  };
  if (std::ranges::all_of(wanted, lacks)) return false;
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<llvm::Module> source,
                        library.Open(module.getContext()));
  if (std::ranges::all_of(wanted, lacks)) return false;

  for (const llvm::GlobalValue* symbol : wanted) {
    if (lacks(symbol)) continue;
    if (!unsupported.empty()) {
      return diagnostics.Error(
          codes::kNoDeviceLibrary,
          Format("the module needs {0}, but {1}",
                 QuotedSymbol(symbol->getName()), unsupported),
          PlaceOfFirstUse(*symbol));
    }
    KILN_RETURN_IF_ERROR(CheckType(
        *symbol, *source->getNamedValue(symbol->getName()), diagnostics));
  }

  // A library suits every layout of its target, and its module flags (the size
  // of wchar_t, say) must not contend with the user's.
  source->setTargetTriple(module.getTargetTriple());
  source->setDataLayout(module.getDataLayout());
  if (llvm::Error error = source->materializeMetadata()) {
    return absl::DataLossError(llvm::toString(std::move(error)));
  }
  for (llvm::NamedMDNode& node :
       llvm::make_early_inc_range(source->named_metadata())) {
    source->eraseNamedMetadata(&node);
  }
  if (llvm::Linker::linkModules(
          module, std::move(source), llvm::Linker::LinkOnlyNeeded,
          [&](llvm::Module&, const llvm::StringSet<>& names) {
            linked.insert_range(names.keys());
          })) {
    return absl::InternalError("cannot link " + library.path().string());
  }
  return true;
}

}  // namespace

absl::StatusOr<std::unique_ptr<llvm::Module>> DeviceLibrary::Open(
    llvm::LLVMContext& context) const {
  const auto fail = [&](const std::string& reason) {
    return absl::DataLossError(Format("cannot read the device library {0}: {1}",
                                      path_.string(), reason));
  };
  if (bitcode_ == nullptr) {
    auto file = llvm::MemoryBuffer::getFile(path_.string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
    if (!file) return fail(file.getError().message());
    bitcode_ = std::move(*file);
  }
  auto module = llvm::getLazyBitcodeModule(*bitcode_, context,
                                           /*ShouldLazyLoadMetadata=*/true);
  if (!module) return fail(llvm::toString(module.takeError()));
  if (!symbols_.has_value()) {
    symbols_.emplace();
    for (const llvm::GlobalValue& symbol : (*module)->global_values()) {
      if (!symbol.isDeclaration() && !symbol.hasLocalLinkage()) {
        symbols_->insert(symbol.getName());
      }
    }
  }
  return std::move(*module);
}

absl::StatusOr<bool> LinkDeviceLibraries(llvm::Module& module,
                                         const DeviceLibraries& libraries,
                                         const TargetTraits& target,
                                         Diagnostics& diagnostics) {
  llvm::StringSet<> linked;
  // Libraries call each other, so the search starts over after each link.
  for (bool progress = true; progress;) {
    progress = false;
    const std::vector<const llvm::GlobalValue*> wanted =
        UndefinedSymbols(module, target);
    for (const DeviceLibrary* library : libraries.libraries) {
      KILN_ASSIGN_OR_RETURN(
          progress, LinkLibrary(module, *library, wanted, libraries.unsupported,
                                linked, diagnostics));
      if (progress) break;
    }
  }
  for (const llvm::StringRef name : linked.keys()) {
    llvm::GlobalValue* symbol = module.getNamedValue(name);
    if (symbol != nullptr && !symbol->isDeclaration()) {
      symbol->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  return !linked.empty();
}

}  // namespace kiln
