// kiln-worker: the one program that links LLVM. See protocol.h.

#include <mimalloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "core/diagnostics.h"
#include "core/driver/execution.h"
#include "core/driver/target_registry.h"
#include "core/status_macros.h"
#include "inputs/inputs.h"
#include "kiln/worker/v1/worker.pb.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "services/worker/channel.h"
#include "services/worker/memory.h"
#include "services/worker/progress.h"
#include "services/worker/sandbox.h"
#include "services/worker/translate.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

fs::path BesideThisProgram(const char* name) {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).replace_filename(name);
}

// In the order of their names.
std::vector<fs::path> InstalledPlugins() {
  std::error_code error;
  const fs::path folder = BesideThisProgram("plugins");
  std::vector<fs::path> plugins;
  for (const auto& file : fs::directory_iterator(folder, error)) {
    if (file.path().extension() == ".so") plugins.push_back(file.path());
  }
  std::ranges::sort(plugins);
  return plugins;
}

struct Arguments {
  std::vector<fs::path> plugins = InstalledPlugins();
  std::map<std::string, fs::path> assemblers;
  std::string default_assembler;
  source::OfferedSdks sdks;
  uint64_t job_memory_bytes = std::numeric_limits<uint64_t>::max();
  uint32_t max_nesting = std::numeric_limits<uint32_t>::max();
};

absl::Status Parse(std::span<char*> words, Arguments& arguments) {
  for (const llvm::StringRef word : words) {
    const auto [flag, value] = word.split('=');
    bool is_valid = true;
    if (flag == "--plugin") {
      arguments.plugins.emplace_back(value.str());
    } else if (flag == "--assembler") {
      const auto [name, path] = value.split('=');
      arguments.assemblers[name.str()] = path.str();
    } else if (flag == "--default-assembler") {
      arguments.default_assembler = value.str();
    } else if (flag == "--cuda-headers") {
      arguments.sdks[v1::SOURCE_DIALECT_CUDA] = value.str();
    } else if (flag == "--rocm-headers") {
      arguments.sdks[v1::SOURCE_DIALECT_HIP] = value.str();
    } else if (flag == "--job-memory") {
      is_valid = llvm::to_integer(value, arguments.job_memory_bytes);
    } else {
      is_valid = flag == "--max-nesting" &&
                 llvm::to_integer(value, arguments.max_nesting);
    }
    if (!is_valid) {
      return absl::InvalidArgumentError("unknown argument " + word.str());
    }
  }
  return absl::OkStatus();
}

// Loads the targets and the inputs, and then gives up all that jobs do not
// need.
absl::Status Start(const Arguments& arguments, TargetRegistry& registry,
                   std::optional<InputRegistry>& inputs,
                   worker::v1::Hello& hello) {
  if (arguments.plugins.empty()) {
    return absl::FailedPreconditionError(
        "there is no target plugin in lib/kiln/plugins");
  }
  Allowance allowance;
  for (fs::path plugin : arguments.plugins) {
    KILN_RETURN_IF_ERROR(registry.Load(plugin, arguments.assemblers,
                                       arguments.default_assembler));
    allowance.folders.push_back(plugin.replace_extension());
  }
  for (const auto& [name, path] : arguments.assemblers) {
    allowance.programs.push_back(path);
  }
  const fs::path inputs_folder = BesideThisProgram("inputs");
  allowance.folders.push_back(inputs_folder);
  source::OfferedHeaders headers(arguments.sdks);
  llvm::append_range(allowance.folders, headers.Roots());
  inputs.emplace(
      CreateInputs(inputs_folder, registry.targets(), std::move(headers)));
  KILN_ASSIGN_OR_RETURN(*hello.mutable_offer(), registry.Describe(*inputs));

  LimitMemory(arguments.job_memory_bytes);
  KILN_ASSIGN_OR_RETURN(const std::vector<std::string> missing,
                        EnterSandbox(allowance));
  hello.mutable_missing_sandbox()->Assign(missing.begin(), missing.end());
  // Only now, since Landlock would not hold a thread that is older.
  DieWithPool();
  return absl::OkStatus();
}

// The coordinator has made sure that it is sound, and that no text is missing.
void UnpackSource(const std::string& packed, const worker::v1::Order& order,
                  v1::Source& source) {
  source.ParseFromString(packed);
  std::map<std::string, const std::string*> texts;
  for (const worker::v1::HeaderText& each : order.headers())
    texts[each.hash()] = &each.text();
  for (v1::Header& header : *source.mutable_headers())
    header.set_text(*texts.at(header.digest().hash()));
}

void UnpackModules(worker::v1::Order& order) {
  for (worker::v1::PackedModule& packed : *order.mutable_modules()) {
    v1::Module& module =
        *(order.has_locate()    ? order.mutable_locate()->add_modules()
          : order.has_explain() ? order.mutable_explain()->add_modules()
                                : order.mutable_compile()->add_modules());
    module.set_name(packed.name());
    if (packed.has_data()) {
      module.set_data(std::move(*packed.mutable_data()));
    } else if (packed.has_source()) {
      UnpackSource(packed.source(), order, *module.mutable_source());
    } else if (!module.mutable_kiln_ir()->ParseFromString(packed.kiln_ir())) {
      // As a file, it gets a diagnostic that says what is wrong.
      module.set_data(std::move(*packed.mutable_kiln_ir()));
    }
  }
  order.clear_modules();
  order.clear_headers();
}

bool Serve(const Toolchain& toolchain, worker::v1::Order& order) {
  UnpackModules(order);
  struct Running {
    worker::v1::Answer answer;
    Execution* execution;
  } running;
  Execution execution(toolchain, order, running.answer, RecordStage);
  running.execution = &execution;

  // LLVM cannot go on after a fatal error, but a compile can still be answered.
  const llvm::ScopedFatalErrorHandler answer_and_exit(
      [](void* data, const char* reason, bool) {
        auto& [answer, execution] = *static_cast<Running*>(data);
        answer.set_retiring(true);
        if (execution->Abandon(reason, RecordCurrentFunction()))
          SendToPool(answer);
        _exit(1);
      },
      &running);
  execution.Run();
  running.answer.set_resident_bytes(ResidentBytes());
  RecordStage("");
  return SendToPool(running.answer);
}

int Main(std::span<char*> words) {
  // Memory given back between jobs would be faulted in again by the next. The
  // pool replaces a worker that has grown too large.
  mi_option_disable(mi_option_allow_decommit);
  // A crash is answered with a diagnostic; a core file would only delay that.
  const rlimit no_core_file = {};
  setrlimit(RLIMIT_CORE, &no_core_file);
  if (words.size() == 1 && llvm::StringRef(words[0]) == "--translate")
    return TranslateForCommand(BesideThisProgram("inputs"));
  OpenChannel();
  StartRecordingProgress();

  TargetRegistry registry;
  std::optional<InputRegistry> inputs;
  worker::v1::Hello hello;
  Arguments arguments;
  absl::Status status = Parse(words, arguments);
  if (status.ok()) status = Start(arguments, registry, inputs, hello);
  if (!status.ok()) hello.set_error(ToUtf8(std::string(status.message())));
  if (!SendToPool(hello) || !hello.error().empty()) return 1;

  // A plugin's linker may reset LLVM's options. Starting from that state makes
  // the first job no different from the later ones.
  llvm::cl::ResetAllOptionOccurrences();
  const Toolchain toolchain{registry, *inputs, arguments.max_nesting};
  for (;;) {
    worker::v1::Order order;
    if (!ReceiveFromPool(order) || !Serve(toolchain, order)) return 0;
  }
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  _exit(kiln::Main(std::span(argv, argc).subspan(1)));
}
