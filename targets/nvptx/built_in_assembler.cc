#include <cstring>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "nvPTXCompiler.h"
#include "targets/nvptx/assembler.h"

namespace kiln::nvptx {
namespace {

using GetSize = nvPTXCompileResult (*)(nvPTXCompilerHandle, size_t*);
using GetText = nvPTXCompileResult (*)(nvPTXCompilerHandle, char*);

std::string ReadLog(nvPTXCompilerHandle compiler, GetSize get_size,
                    GetText get_text) {
  size_t size = 0;
  if (get_size(compiler, &size) != NVPTXCOMPILE_SUCCESS || size == 0) return "";
  // The size leaves out the NUL that is written.
  std::string log(size + 1, '\0');
  get_text(compiler, log.data());
  log.resize(std::strlen(log.c_str()));
  return log + "\n";
}

class BuiltInAssembler final : public Assembler {
 public:
  explicit BuiltInAssembler(Version release) : release_(release) {}

  Version release() const override { return release_; }

  bool Supports(const Architecture& architecture) const override {
    return !architecture.last_ptx.has_value();
  }

  std::string identity() const override { return ""; }

  // The library's first run takes 10 ms longer, to set itself up and to fault
  // its pages in. A worker that lives for one job would pay that in full.
  void Anticipate() const override {
    if (first_run_.valid()) return;
    first_run_ = std::async(std::launch::async, [] {
      Run(".version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }",
          {"--gpu-name=sm_80"})
          .IgnoreError();
    });
  }

  absl::StatusOr<Output> Assemble(
      const std::string& ptx,
      const std::vector<std::string>& flags) const override {
    if (first_run_.valid()) first_run_.wait();
    return Run(ptx, flags);
  }

 private:
  static absl::StatusOr<Output> Run(const std::string& ptx,
                                    const std::vector<std::string>& flags) {
    nvPTXCompilerHandle compiler = nullptr;
    if (nvPTXCompilerCreate(&compiler, ptx.size(), ptx.c_str()) !=
        NVPTXCOMPILE_SUCCESS) {
      return absl::InternalError("cannot start NVIDIA's assembler");
    }
    const absl::Cleanup destroy = [&] { nvPTXCompilerDestroy(&compiler); };

    std::vector<const char*> arguments;
    arguments.reserve(flags.size());
    for (const std::string& flag : flags) arguments.push_back(flag.c_str());
    const nvPTXCompileResult result = nvPTXCompilerCompile(
        compiler, static_cast<int>(arguments.size()), arguments.data());

    Output output;
    output.log =
        ReadLog(compiler, nvPTXCompilerGetErrorLogSize,
                nvPTXCompilerGetErrorLog) +
        ReadLog(compiler, nvPTXCompilerGetInfoLogSize, nvPTXCompilerGetInfoLog);
    if (result == NVPTXCOMPILE_ERROR_OUT_OF_MEMORY) {
      return absl::ResourceExhaustedError(
          "NVIDIA's assembler ran out of memory");
    }
    if (result != NVPTXCOMPILE_SUCCESS) return output;

    size_t size = 0;
    nvPTXCompilerGetCompiledProgramSize(compiler, &size);
    output.cubin.resize(size);
    if (size == 0 ||
        nvPTXCompilerGetCompiledProgram(compiler, output.cubin.data()) !=
            NVPTXCOMPILE_SUCCESS) {
      return absl::InternalError("NVIDIA's assembler made no cubin");
    }
    output.succeeded = true;
    return output;
  }

  Version release_;
  mutable std::future<void> first_run_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Assembler>> CreateBuiltInAssembler() {
  unsigned major = 0, minor = 0;
  if (nvPTXCompilerGetVersion(&major, &minor) != NVPTXCOMPILE_SUCCESS) {
    return absl::InternalError("nvPTXCompiler does not tell its version");
  }
  return std::make_unique<BuiltInAssembler>(
      Version{static_cast<int>(major), static_cast<int>(minor)});
}

}  // namespace kiln::nvptx
