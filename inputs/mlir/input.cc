#include "inputs/mlir/input.h"

#include <map>
#include <system_error>
#include <utility>
#include <vector>

#include "core/status_macros.h"
#include "core/text.h"
#include "inputs/library.h"
#include "inputs/mlir/entry_point.h"
#include "inputs/mlir/form.h"
#include "inputs/mlir/names.h"
#include "inputs/mlir/nesting.h"
#include "llvm/IR/Module.h"

namespace kiln::mlir_input {
namespace {

class MlirInput final : public Input {
 public:
  MlirInput(const std::filesystem::path& folder, LoadedTargets targets)
      : reader_(folder / "libkiln_mlir.so", "MLIR") {
    for (const LoadedTarget& each : targets) {
      const std::filesystem::path path = each.data_folder / "mlir.so";
      if (std::error_code ignored; std::filesystem::exists(path, ignored))
        extensions_.try_emplace(each->traits().name, path, "MLIR");
    }
  }

  std::string_view name() const override { return "MLIR"; }

  bool Recognizes(const InputFile& file) const override {
    return IsMlir(file.data());
  }

  std::optional<size_t> FindTooDeep(const InputFile& file,
                                    uint32_t limit) const override {
    if (IsBytecode(file.data())) return std::nullopt;
    return mlir_input::FindTooDeep(file.data(), limit);
  }

  // The gpu.modules of a file become one module.
  absl::StatusOr<Loaded> Load(const InputFile& file,
                              Loader& loader) const override {
    KILN_ASSIGN_OR_RETURN(std::vector<Unit> units, Read(file, loader));
    for (const Unit& unit : units)
      KILN_RETURN_IF_ERROR(loader.Admit(*unit.module, nullptr));
    SeparateNames(units, file.name(), loader.target().traits(),
                  loader.diagnostics());
    std::unique_ptr<llvm::Module> module = std::move(units.front().module);
    for (Unit& unit : llvm::drop_begin(units)) {
      KILN_RETURN_IF_ERROR(loader.Link(*module, std::move(unit.module),
                                       "the gpu.module @" + unit.name));
    }
    return Loaded(std::move(module));
  }

  std::string Identity(std::string_view target) const override {
    const auto own = extensions_.find(target);
    return Format("{0} {1}", reader_.identity(),
                  own == extensions_.end() ? "" : own->second.identity());
  }

 private:
  absl::StatusOr<std::vector<Unit>> Read(const InputFile& file,
                                         Loader& loader) const {
    const std::string_view target = loader.target().traits().name;
    const auto own = extensions_.find(target);
    if (own == extensions_.end()) {
      return loader.diagnostics().Error(
          codes::kWrongTarget, Format("the target '{0}' takes no MLIR", target),
          {file.name()});
    }
    if (read_ == nullptr) KILN_RETURN_IF_ERROR(LoadLibraries());
    KILN_ASSIGN_OR_RETURN(const void* vendor, own->second.Load(kVendorSymbol));
    std::vector<Unit> units;
    absl::Status status;
    read_(file, loader, *static_cast<const Vendor*>(vendor), vendors_, units,
          status);
    KILN_RETURN_IF_ERROR(status);
    return units;
  }

  absl::Status LoadLibraries() const {
    // First, since the others need it.
    KILN_ASSIGN_OR_RETURN(void* entry_point, reader_.Load(kEntryPoint));
    for (const auto& [target, library] : extensions_) {
      // A damaged one fails only its own target's jobs.
      if (const absl::StatusOr<void*> vendor = library.Load(kVendorSymbol);
          vendor.ok())
        vendors_.push_back(static_cast<const Vendor*>(*vendor));
    }
    read_ = reinterpret_cast<EntryPoint*>(entry_point);
    return absl::OkStatus();
  }

  LazyLibrary reader_;
  // By the name of their target.
  std::map<std::string_view, LazyLibrary> extensions_;
  mutable std::vector<const Vendor*> vendors_;
  mutable EntryPoint* read_ = nullptr;
};

}  // namespace

std::unique_ptr<Input> CreateInput(const std::filesystem::path& folder,
                                   LoadedTargets targets) {
  return std::make_unique<MlirInput>(folder, targets);
}

}  // namespace kiln::mlir_input
