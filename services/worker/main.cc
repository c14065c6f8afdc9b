// kiln-worker: the one program that links LLVM. See protocol.h.

#include <mimalloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "core/compilation.h"
#include "core/diagnostics.h"
#include "core/status_macros.h"
#include "core/target_registry.h"
#include "kiln/worker/v1/worker.pb.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "services/worker/builtins.h"
#include "services/worker/channel.h"
#include "services/worker/progress.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// Those beside this program, in the order of their names.
std::vector<fs::path> InstalledPlugins() {
  std::error_code error;
  const fs::path folder =
      fs::read_symlink("/proc/self/exe", error).parent_path() / "plugins";
  std::vector<fs::path> plugins;
  for (const auto& file : fs::directory_iterator(folder, error)) {
    if (file.path().extension() == ".so") plugins.push_back(file.path());
  }
  std::ranges::sort(plugins);
  return plugins;
}

absl::StatusOr<v1::ListTargetsResponse> LoadTargets(std::span<char*> arguments,
                                                    TargetRegistry& registry) {
  std::vector<fs::path> plugins = InstalledPlugins();
  std::map<std::string, fs::path> assemblers;
  for (llvm::StringRef argument : arguments) {
    if (argument.consume_front("--plugin=")) {
      plugins.emplace_back(argument.str());
    } else if (argument.consume_front("--assembler=")) {
      const auto [name, path] = argument.split('=');
      assemblers[name.str()] = path.str();
    } else {
      return absl::InvalidArgumentError("unknown argument " + argument.str());
    }
  }
  if (plugins.empty()) {
    return absl::FailedPreconditionError(
        "there is no target plugin in lib/kiln/plugins");
  }
  for (const fs::path& plugin : plugins) {
    KILN_RETURN_IF_ERROR(registry.Load(plugin, assemblers));
  }
  return registry.Describe();
}

uint64_t ResidentBytes() {
  uint64_t total_pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize();
}

bool ServeBuiltins(const TargetRegistry& registry, const worker::v1::Job& job) {
  RecordStage("builtins");
  worker::v1::JobResult reply = ListBuiltins(registry, job);
  reply.set_resident_bytes(ResidentBytes());
  RecordStage("");
  return SendToPool(reply);
}

bool Serve(const TargetRegistry& registry, const worker::v1::Job& job) {
  if (job.task() == worker::v1::TASK_LIST_BUILTINS)
    return ServeBuiltins(registry, job);
  struct Running {
    worker::v1::JobResult reply;
    Compilation* compilation;
  } running;
  Compilation compilation(registry, job, running.reply, RecordStage);
  running.compilation = &compilation;

  // LLVM cannot go on after a fatal error, but the job can still be answered.
  const llvm::ScopedFatalErrorHandler answer_and_exit(
      [](void* data, const char* reason, bool) {
        auto& [reply, compilation] = *static_cast<Running*>(data);
        compilation->Abandon(reason, RecordCurrentFunction());
        reply.set_retiring(true);
        SendToPool(reply);
        _exit(1);
      },
      &running);
  compilation.Run();
  running.reply.set_resident_bytes(ResidentBytes());
  RecordStage("");
  return SendToPool(running.reply);
}

int Main(std::span<char*> arguments) {
  // Memory given back between jobs would be faulted in again by the next. The
  // pool replaces a worker that has grown too large.
  mi_option_disable(mi_option_allow_decommit);
  DieWithPool();
  StartRecordingProgress();
  // A crash is answered with a diagnostic; a core file would only delay that.
  const rlimit no_core_file = {};
  setrlimit(RLIMIT_CORE, &no_core_file);

  TargetRegistry registry;
  worker::v1::Hello hello;
  absl::StatusOr<v1::ListTargetsResponse> targets =
      LoadTargets(arguments, registry);
  if (targets.ok()) {
    *hello.mutable_targets() = *std::move(targets);
  } else {
    hello.set_error(ToUtf8(std::string(targets.status().message())));
  }
  if (!SendToPool(hello) || !hello.error().empty()) return 1;

  // A plugin's linker may reset LLVM's options. Starting from that state makes
  // the first job no different from the later ones.
  llvm::cl::ResetAllOptionOccurrences();
  for (;;) {
    worker::v1::Job job;
    if (!ReceiveFromPool(job) || !Serve(registry, job)) return 0;
  }
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  _exit(kiln::Main(std::span(argv, argc).subspan(1)));
}
