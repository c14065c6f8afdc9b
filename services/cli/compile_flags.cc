#include "services/cli/compile_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/cli/c_header.h"
#include "services/cli/flag_kinds.h"
#include "services/cli/option_flags.h"
#include "services/pool/pool_flags.h"

namespace kiln {
namespace {

constexpr Choice kKinds[] = {{"binary", v1::ARTIFACT_KIND_BINARY},
                             {"object", v1::ARTIFACT_KIND_OBJECT},
                             {"asm", v1::ARTIFACT_KIND_ASSEMBLY},
                             {"llvm-ir", v1::ARTIFACT_KIND_LLVM_IR},
                             {"bitcode", v1::ARTIFACT_KIND_BITCODE},
                             // Containers are told apart by their sign.
                             {"fatbin", -v1::CONTAINER_FATBIN},
                             {"bundle", -v1::CONTAINER_BUNDLE}};

constexpr Choice kLanguages[] = {{"cuda", v1::LANGUAGE_CUDA},
                                 // As nvcc spells it.
                                 {"cu", v1::LANGUAGE_CUDA},
                                 {"hip", v1::LANGUAGE_HIP},
                                 {"cl", v1::LANGUAGE_OPENCL}};

// What the other flags leave open.
void UseNvccsFastMath(CompileFlags& flags) {
  flags.frontend.approximates_functions = true;
  v1::CompileOptions& options = *flags.request.mutable_options();
  if (!options.has_flush_to_zero()) options.set_flush_to_zero(true);
  if (!options.has_fma_contraction()) options.set_fma_contraction(true);
  if (options.division_precision() == v1::PRECISION_UNSPECIFIED)
    options.set_division_precision(v1::PRECISION_APPROXIMATE);
  if (options.sqrt_precision() == v1::PRECISION_UNSPECIFIED)
    options.set_sqrt_precision(v1::PRECISION_APPROXIMATE);
}

void AddSourceFlags(CLI::App& command, CompileFlags& flags) {
  command.option_defaults()->group("CUDA, HIP and OpenCL C");
  FrontendOptions& frontend = flags.frontend;
  const auto add_text = [&](const char* name, const char* type,
                            const char* help, std::string& value) {
    return AddValue(command, name, type, help,
                    [&value](const std::string& text) { value = text; });
  };
  AddValue(command, "-I", "DIR", "Look for headers here",
           [&](const std::string& text) {
             frontend.include_folders.push_back(text);
           });
  AddValue(command, "--isystem", "DIR",
           "The same, with no warnings; also -isystem",
           [&](const std::string& text) {
             frontend.system_folders.push_back(text);
           });
  AddValue(command, "--include", "FILE",
           "Read this header first; also -include",
           [&](const std::string& text) {
             frontend.forced_headers.push_back(text);
           });
  // These two take effect in the order of the command line.
  AddValue(command, "-D", "NAME[=VALUE]", "Define a macro",
           [&](const std::string& text) { frontend.macros.push_back(text); })
      ->trigger_on_parse();
  AddValue(command, "-U", "NAME", "Undefine a macro",
           [&](const std::string& name) {
             std::erase_if(frontend.macros, [&](const std::string& macro) {
               return macro.substr(0, macro.find_first_of("=(")) == name;
             });
             frontend.undefined_macros.push_back(name);
           })
      ->trigger_on_parse();
  AddChoice(
      command, "-x", kLanguages, "The files' language, whatever their names",
      [&](int language) { flags.language = static_cast<Language>(language); });
  AddValue(command, "-W", "WARNING", "As for clang: -Wall, -Werror, -Wno-NAME",
           [&](const std::string& text) {
             // -Wp, and its like hand flags to other tools.
             if (absl::StrContains(text, ','))
               throw CLI::ValidationError(
                   absl::StrCat("-W", text, " names no warning"));
             frontend.warnings.push_back(text);
           });
  command.add_flag("-w", frontend.no_warnings, "Show none of clang's warnings");
  add_text("--std", "NAME", "Such as c++20 or CL2.0; also -std=NAME",
           frontend.standard);
  command.add_flag("--MD", flags.write_dependencies,
                   "Write a rule for Make beside each output; also -MD");
  add_text("--MF", "FILE", "Write that rule here; also -MF",
           flags.dependency_file)
      ->needs("--MD");
  AddValue(command, "--MT", "TARGET",
           "The target of that rule, as it is; also -MT",
           [&](const std::string& text) {
             flags.dependency_targets.push_back(text);
           })
      ->needs("--MD");
  add_text("--host-triple", "TRIPLE",
           "Of the program that launches the kernels", frontend.host_triple);
  add_text("--cuda-path", "DIR",
           "A CUDA toolkit (default: $CUDA_PATH, $CUDA_HOME, /usr/local/cuda)",
           frontend.cuda_path);
  add_text("--rocm-path", "DIR",
           "ROCm, for HIP's headers (default: $ROCM_PATH, /opt/rocm)",
           frontend.rocm_path);
  command.add_flag("--no-sdk", frontend.no_sdk,
                   "Use Kiln's own header, also if there is an SDK");
  command.add_flag("--no-system-headers", frontend.no_system_headers,
                   "Look for no SDK, and no C or C++ library");
}

template <typename List, typename Value>
void AddOnce(List& list, Value value) {
  if (std::ranges::count(list, value) == 0) list.push_back(value);
}

void AddEmitFlags(CLI::App& command, CompileFlags& flags) {
  AddChoice(command, "--emit", kKinds,
            "What to write; a comma list is allowed (default binary)",
            [&](int kind) {
              kind < 0
                  ? AddOnce(flags.containers, static_cast<v1::Container>(-kind))
                  : AddOnce(flags.emitted_kinds,
                            static_cast<v1::ArtifactKind>(kind));
            })
      ->delimiter(',');
  command.add_flag("--with-ptx", flags.with_ptx,
                   "Add PTX to the fatbin, for later GPUs");
  command.add_flag("--c-header", flags.c_header,
                   "Write each output as a C header that embeds it");
  AddValue(command, "--symbol", "NAME", "The array in that header",
           [&](const std::string& text) {
             if (text != CIdentifier(text))
               throw CLI::ValidationError(
                   "--symbol", absl::StrCat("'", text, "' is not a name in C"));
             flags.symbol = text;
           })
      ->needs("--c-header");
}

// Asks for what is written, and for what the containers are made of.
void ChooseOutputs(CompileFlags& flags) {
  const bool is_relocatable =
      flags.request.options().relocatable() ||
      std::ranges::count(flags.emitted_kinds, v1::ARTIFACT_KIND_OBJECT) != 0;
  const v1::ArtifactKind code =
      is_relocatable ? v1::ARTIFACT_KIND_OBJECT : v1::ARTIFACT_KIND_BINARY;
  if (flags.emitted_kinds.empty() && flags.containers.empty())
    flags.emitted_kinds = {code};
  std::vector<v1::ArtifactKind> kinds = flags.emitted_kinds;
  if (!flags.containers.empty()) AddOnce(kinds, code);
  if (flags.with_ptx) AddOnce(kinds, v1::ARTIFACT_KIND_ASSEMBLY);
  flags.request.mutable_outputs()->Assign(kinds.begin(), kinds.end());
}

void CheckCombinations(const CompileFlags& flags) {
  CheckStandardInput(std::ranges::count(flags.inputs, "-") +
                     std::ranges::count(flags.link_inputs, "-"));
  if (flags.language && std::ranges::count(flags.inputs, "-") != 0)
    throw CLI::ValidationError(
        "source code has to be in a file, not on standard input");
  if (!flags.saved_request.empty() && flags.inputs.size() > 1) {
    throw CLI::ValidationError("--save-request takes one input");
  }
  const size_t rules =
      flags.containers.size() +
      (flags.emitted_kinds.empty() ? 0 : flags.request.architectures_size());
  if (!flags.dependency_file.empty() && flags.inputs.size() * rules > 1) {
    throw CLI::ValidationError(
        "-MF takes one input, and one architecture, fatbin or bundle");
  }
  if (!flags.dependency_targets.empty() && flags.inputs.size() * rules > 1) {
    throw CLI::ValidationError(
        "-MT takes one input, and one architecture, fatbin or bundle");
  }
  const FrontendOptions& frontend = flags.frontend;
  if (frontend.no_sdk &&
      !(frontend.cuda_path.empty() && frontend.rocm_path.empty())) {
    throw CLI::ValidationError("--no-sdk excludes --cuda-path and --rocm-path");
  }
  if (flags.with_ptx &&
      std::ranges::count(flags.containers, v1::CONTAINER_FATBIN) == 0) {
    throw CLI::ValidationError("--with-ptx needs --emit fatbin");
  }
  CheckResultFlags(flags.result);
}

}  // namespace

void AddResultFlags(CLI::App& command, ResultFlags& flags) {
  AddValue(command, "-o,--output", "PATH",
           "A file, a folder, or - for standard output",
           [&](const std::string& text) {
             if (text.empty())
               throw CLI::ValidationError("-o", "the path is empty");
             flags.output = text;
           });
  command.add_flag("--json", flags.json,
                   "Print each file's response as a line of JSON");
  command.add_flag("-v,--verbose", flags.verbose,
                   "Print each kernel's figures and the stage times");
}

void CheckResultFlags(const ResultFlags& flags) {
  if (flags.json && flags.output == "-") {
    throw CLI::ValidationError(
        "--json and -o - would both write to standard output");
  }
}

void DefineFlags(CLI::App& command, CompileFlags& flags) {
  v1::CompileRequest& request = flags.request;
  command
      .add_option("FILE", flags.inputs,
                  "Kiln IR, LLVM IR, MLIR, PTX, or a .cu, .hip or .cl file; - "
                  "is standard input")
      ->type_name("")
      ->required();
  AddValue(
      command, "--arch", "ARCH[,ARCH...]",
      "Such as sm_90 or gfx942; see `kiln targets`",
      [&](const std::string& text) {
        request.add_architectures(ValidUtf8(absl::StripAsciiWhitespace(text)));
      })
      ->delimiter(',')
      ->required();
  AddResultFlags(command, flags.result);
  AddEmitFlags(command, flags);
  AddValue(command, "--link", "FILE", "Link this module into each input",
           [&](const std::string& text) { flags.link_inputs.push_back(text); });
  AddValue(command, "-j,--jobs", "N",
           "Jobs at once (default: one for each core, or 64 with a server)",
           [&](const std::string& text) {
             flags.endpoint.jobs =
                 static_cast<int>(ParseCount("-j", text, kMaxWorkers));
           });
  AddValue(command, "--save-request", "FILE",
           "Also write the whole request, for `kiln replay`",
           [&](const std::string& text) { flags.saved_request = text; });
  AddOptionFlags(command, *request.mutable_options());
  command.option_defaults()->group("Floating point");
  // Its callback runs after those of the options.
  command.add_flag_callback(
      "--use-fast-math,--use_fast_math", [&] { UseNvccsFastMath(flags); },
      "As for nvcc: approximate, but infinities and NaNs stay");
  AddSourceFlags(command, flags);
  AddEndpointFlags(command, flags.endpoint);
  AddJobLimitFlags(command, flags.endpoint.pool);
  AddFallbackFlag(command, flags.endpoint);
  command.add_flag_callback(
      "--no-cache",
      [&] {
        request.set_no_cache(true);
        flags.endpoint.cache.disabled = true;
      },
      "Compile afresh, and store nothing");
  AddValue(command, "--require-fingerprint", "F",
           "Fail unless the toolchain is this one",
           [&](const std::string& text) {
             request.set_required_fingerprint(ValidUtf8(text));
           });
  command.callback([&flags] {
    ChooseOutputs(flags);
    CheckCombinations(flags);
  });
}

}  // namespace kiln
