#include "inputs/source/input.h"

#include <algorithm>
#include <utility>

#include "core/status_macros.h"
#include "core/text.h"
#include "inputs/library.h"
#include "inputs/source/request_site.h"
#include "llvm/IR/Module.h"

namespace kiln::source {
namespace {

FrontendJob JobOf(const InputFile& file, const Loader& loader,
                  const v1::Target& target) {
  const v1::Source& source = file.module().source();
  FrontendJob job;
  job.set_language(source.language());
  job.set_file(file.name());
  job.set_text(source.text());
  const llvm::StringRef architecture = loader.job().architecture;
  job.set_architecture(architecture.str());
  job.set_triple(loader.target().traits().triple.str());
  job.set_dialect(target.source_dialect());
  for (const v1::Architecture& each : target.architectures()) {
    if (each.name() == architecture.split(':').first &&
        !each.wave_sizes().empty())
      job.set_default_wave_size(each.wave_sizes(0));
  }
  *job.mutable_options() = loader.job().options;
  job.add_include_folders(".");
  *job.mutable_macros() = source.macros();
  job.set_standard(source.standard());
  job.set_approximate_functions(source.approximate_functions());
  *job.mutable_name_expressions() = source.name_expressions();
  job.set_current_folder(".");
  job.set_is_served(true);
  return job;
}

// An SDK lacks the other language's names.
bool MayUseSdk(const v1::Source& source, v1::SourceDialect dialect) {
  return !source.no_sdk() &&
         source.language() == (dialect == v1::SOURCE_DIALECT_CUDA
                                   ? v1::LANGUAGE_CUDA
                                   : v1::LANGUAGE_HIP);
}

absl::Status Report(const v1::CompileResult& result, Diagnostics& diagnostics) {
  const DiagnosticCode error = result.outcome() == v1::OUTCOME_INVALID_OPTIONS
                                   ? codes::kInvalidOption
                                   : codes::kSourceError;
  for (const v1::Diagnostic& each : result.diagnostics()) {
    const Place place = {each.position().file(), each.position().line(),
                         each.position().column()};
    if (each.severity() == v1::SEVERITY_ERROR) {
      diagnostics.Error(error, each.message(), place).IgnoreError();
    } else if (each.severity() == v1::SEVERITY_WARNING) {
      diagnostics.Warning(codes::kSourceWarning, each.message(), place);
    } else {
      diagnostics.Note(codes::kSourceNote, each.message(), place);
    }
  }
  return diagnostics.status();
}

class SourceInput final : public Input {
 public:
  SourceInput(const std::filesystem::path& folder, LoadedTargets targets,
              OfferedHeaders headers, std::unique_ptr<Input> bitcode)
      : clang_(folder / kLibrary, kFormat),
        targets_(targets),
        headers_(std::move(headers)),
        bitcode_(std::move(bitcode)) {}

  std::string_view name() const override { return kFormat; }

  bool Recognizes(const InputFile& file) const override {
    return file.module().has_source();
  }

  absl::StatusOr<Loaded> Load(const InputFile& file,
                              Loader& loader) const override {
    const v1::Source& source = file.module().source();
    const v1::Target target = loader.target().Describe();
    if (target.source_dialect() == v1::SOURCE_DIALECT_UNSPECIFIED) {
      return loader.diagnostics().Error(
          codes::kWrongTarget,
          Format("the target '{0}' takes no source code",
                 loader.target().traits().name),
          {file.name()});
    }
    KILN_ASSIGN_OR_RETURN(void* entry_point, clang_.Load(kEntryPoint));
    FrontendJob job = JobOf(file, loader, target);
    std::vector<const HeaderSet*> offered = {&headers_.libraries};
    job.set_system_headers(!headers_.sdks.empty());
    if (const auto sdk = headers_.sdks.find(job.dialect());
        sdk != headers_.sdks.end() && MayUseSdk(source, job.dialect())) {
      offered.push_back(&sdk->second);
      job.set_sdk(sdk->second.folder());
    }
    RequestSite site(source, std::move(offered), memory_, loader);
    Translation translation;
    reinterpret_cast<EntryPoint*>(entry_point)(job, site, translation);
    KILN_RETURN_IF_ERROR(Report(translation.result(), loader.diagnostics()));
    for (const auto& [text, symbol] : translation.result().mangled_names())
      loader.NameSymbol(text, symbol);

    loader.BeginStage("read");
    v1::Module module;
    module.set_name(file.name());
    module.set_data(std::move(*translation.mutable_bitcode()));
    return bitcode_->Load(InputFile(module), loader);
  }

  std::string Identity(std::string_view target) const override {
    std::string identity = clang_.identity() + headers_.libraries.Identity();
    for (const auto& [dialect, sdk] : headers_.sdks) {
      if (std::ranges::any_of(targets_, [&](const LoadedTarget& each) {
            return each->traits().name == target &&
                   each->Describe().source_dialect() == dialect;
          }))
        identity += sdk.Identity();
    }
    return identity;
  }

 private:
  const LazyLibrary clang_;
  const LoadedTargets targets_;
  const OfferedHeaders headers_;
  const std::unique_ptr<Input> bitcode_;
  mutable Memory memory_;
};

}  // namespace

OfferedHeaders::OfferedHeaders(const OfferedSdks& folders) {
  for (const auto& [dialect, folder] : folders)
    sdks.emplace(dialect, HeaderSet::OfSdk(folder));
  if (!sdks.empty()) libraries = HeaderSet::OfLibraries();
}

std::vector<std::filesystem::path> OfferedHeaders::Roots() const {
  std::vector<std::filesystem::path> roots = libraries.roots();
  for (const auto& [dialect, sdk] : sdks)
    llvm::append_range(roots, sdk.roots());
  return roots;
}

std::unique_ptr<Input> CreateInput(const std::filesystem::path& folder,
                                   LoadedTargets targets,
                                   OfferedHeaders headers,
                                   std::unique_ptr<Input> bitcode) {
  return std::make_unique<SourceInput>(folder, targets, std::move(headers),
                                       std::move(bitcode));
}

}  // namespace kiln::source
