// kiln-ptxas: takes the place of NVIDIA's ptxas. See docs/ptxas.md.

#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/cli/endpoint.h"
#include "services/cli/endpoint_options.h"
#include "services/cli/files.h"
#include "services/cli/process.h"
#include "services/ptxas/command_line.h"
#include "services/ptxas/real_ptxas.h"
#include "services/ptxas/report.h"

namespace kiln::ptxas {
namespace {

// Its only status of failure.
constexpr int kFailed = 255;

// What CUDA 13's assembles for without --gpu-name.
constexpr char kDefaultArchitecture[] = "sm_75";

constexpr char kHelp[] = R"(Usage: kiln-ptxas [OPTIONS] FILE

Assembles PTX as ptxas does, through Kiln's cache, or its server if KILN_SERVER
names one. It takes these options of ptxas, and their short forms:

  --gpu-name  --output-file  --opt-level  --machine 64  --compile-only  --fmad
  --maxrregcount  --generate-line-info  --device-debug  --suppress-debug-info
  --dont-merge-basicblocks  --return-at-end  --input-as-string  --verbose
  --warn-on-spills  --disable-warnings  --version  --regAllocOptLevel=2

Any other command line is cached through the real ptxas: $KILN_REAL_PTXAS, else
the first on the PATH.
)";

int Fail(absl::string_view message) {
  WriteAll(STDERR_FILENO, Fatal(message)).IgnoreError();
  return kFailed;
}

int Print(absl::string_view text) {
  return WriteAll(STDOUT_FILENO, text).ok() ? 0 : kFailed;
}

int PrintVersion(const Endpoint& endpoint) {
  const auto targets = endpoint.ListTargets();
  if (!targets.ok())
    return Fail(absl::StrCat("Kiln: ", targets.status().message()));
  const std::string version = Version(*targets);
  return version.empty() ? Fail("Kiln has no assembler for NVIDIA's GPUs")
                         : Print(version);
}

int Assemble(const CommandLine& line, const std::vector<std::string>& words,
             const Endpoint& endpoint) {
  absl::StatusOr<std::string> ptx =
      line.input_is_text ? line.input : ReadInput(line.input);
  if (!ptx.ok()) {
    Fail(absl::StrCat("Input file '", line.input, "' could not be opened"));
    return Fail("Ptx assembly aborted due to errors");
  }
  v1::CompileRequest request;
  request.mutable_module()->set_data(*std::move(ptx));
  if (!line.input_is_text)
    request.mutable_module()->set_name(ValidUtf8(line.input));
  request.add_architectures(line.architecture.empty()
                                ? kDefaultArchitecture
                                : ValidUtf8(line.architecture));
  *request.mutable_options() = line.options;
  request.mutable_options()->mutable_nvptx()->mutable_ptx()->set_assembler_log(
      true);
  const auto response = endpoint.Compile(request);
  if (!response.ok())
    return Fail(absl::StrCat("Kiln: ", response.status().message()));
  if (response->results_size() != 1)
    return Fail("Kiln: the server's answer has no result");

  const v1::CompileResult& result = response->results(0);
  const std::optional<std::string> report = Report(result, line);
  if (!report) {
    // Standard input cannot be read again.
    if (line.input != "-" && result.outcome() != v1::OUTCOME_LIMIT_EXCEEDED)
      RunRealPtxas(words, /*may_be_cached=*/false).IgnoreError();
    return Fail("Kiln: " + Explain(result));
  }
  WriteAll(STDERR_FILENO, *report).IgnoreError();
  if (!HasCubin(result)) return kFailed;
  if (WriteOutput(line.output, result.artifacts(0).data()).ok()) return 0;
  return Fail(
      absl::StrCat("Output file '", line.output, "' could not be opened"));
}

// The server, the cache and the rest are those that `kiln compile` would use.
absl::StatusOr<std::unique_ptr<Endpoint>> OpenEndpoint() {
  KILN_ASSIGN_OR_RETURN(const EndpointOptions options,
                        EndpointOptions::FromEnvironment());
  return Endpoint::Open(options);
}

// Like `kiln`, it runs no destructor.
[[noreturn]] void Main(const std::vector<std::string>& words) {
  const absl::StatusOr<CommandLine> line = ParseCommandLine(words);
  if (!line.ok()) {
    const absl::Status status = RunRealPtxas(words, /*may_be_cached=*/true);
    std::_Exit(status.ok() ? 0
                           : Fail(absl::StrCat(line.status().message(),
                                               ", and ", status.message())));
  }
  if (line->wants_help) std::_Exit(Print(kHelp));

  PrepareProcess();
  const auto endpoint = OpenEndpoint();
  if (!endpoint.ok())
    std::_Exit(Fail(absl::StrCat("Kiln: ", endpoint.status().message())));
  std::_Exit(line->wants_version ? PrintVersion(**endpoint)
                                 : Assemble(*line, words, **endpoint));
}

}  // namespace
}  // namespace kiln::ptxas

int main(int argc, char** argv) {
  kiln::ptxas::Main({argv + (argc > 0 ? 1 : 0), argv + argc});
}
