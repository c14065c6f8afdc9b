#include "services/testing/fixtures.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "services/async/wait.h"
#include "services/base/wire.h"
#include "services/worker/protocol.h"

namespace kiln {
namespace {

constexpr std::chrono::milliseconds kPause(2);

bool IsChild(pid_t pid) {
  std::ifstream status(absl::StrCat("/proc/", pid, "/status"));
  for (std::string line; std::getline(status, line);) {
    if (absl::StartsWith(line, "PPid:"))
      return line == absl::StrCat("PPid:\t", getpid());
  }
  return false;
}

// The worker keeps only a mapping of its progress file. The pool, which is in
// this process, has the descriptor.
bool IsBusy(pid_t worker) {
  std::ifstream maps(absl::StrCat("/proc/", worker, "/maps"));
  std::string mapping;
  while (std::getline(maps, mapping) &&
         !absl::StrContains(mapping, "kiln-progress")) {
  }
  for (const auto& fd : std::filesystem::directory_iterator("/proc/self/fd")) {
    struct stat file;
    if (stat(fd.path().c_str(), &file) == 0 &&
        file.st_size == sizeof(WorkerProgress) &&
        absl::StrContains(mapping, absl::StrCat(" ", file.st_ino, " "))) {
      // The first byte of the stage.
      return std::ifstream(fd.path()).get() > 0;
    }
  }
  return false;
}

}  // namespace

v1::CompileRequest QuickRequest(const std::string& name) {
  v1::CompileRequest request;
  request.mutable_module()->set_data(absl::StrCat(
      "define amdgpu_kernel void @", name, "() {\n  ret void\n}\n"));
  request.add_architectures("gfx942");
  return request;
}

v1::CompileRequest EndlessRequest() {
  v1::CompileRequest request = QuickRequest();
  // The stray byte leaves the code misaligned, which padding can never mend.
  request.mutable_module()->mutable_data()->append("module asm \".byte 1\"\n");
  return request;
}

absl::StatusOr<v1::CompileResponse> CompileOn(const Coordinator& coordinator,
                                              const v1::CompileRequest& request,
                                              const CallContext& context) {
  return Wait(coordinator.Compile(
      HeldRequest::Parse(CordOf(request.SerializeAsString())).value(),
      context));
}

std::unique_ptr<Pool> StartPool(PoolOptions options) {
  if (options.worker_path.empty()) options.worker_path = kInstalledWorker;
  return Pool::Create(std::move(options)).value();
}

std::vector<pid_t> WorkerIds() {
  std::vector<pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t pid = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &pid) &&
        IsChild(pid)) {
      children.push_back(pid);
    }
  }
  return children;
}

pid_t AwaitBusyWorker() {
  while (true) {
    for (const pid_t worker : WorkerIds()) {
      if (IsBusy(worker)) return worker;
    }
    std::this_thread::sleep_for(kPause);
  }
}

void AwaitReaped(pid_t worker) {
  while (kill(worker, 0) == 0) std::this_thread::sleep_for(kPause);
}

}  // namespace kiln
