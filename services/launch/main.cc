// kiln-launch: stands in front of nvcc, clang or hipcc. See docs/launch.md.

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "services/base/constants.h"
#include "services/base/environment.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/launch/launch.h"
#include "services/launch/real_compiler.h"

namespace kiln::launch {
namespace {

constexpr char kHelp[] = R"(Usage: kiln-launch COMPILER [ARGUMENT]...

Does what nvcc, clang++ or hipcc would, through Kiln's cache, and on its server
if KILN_SERVER names one. Any other call goes to the compiler as it is. A link
to this program that is named like a compiler stands for the next one of that
name on the PATH.

  cmake -DCMAKE_CUDA_COMPILER_LAUNCHER=kiln-launch ...
  make NVCC="kiln-launch nvcc"

KILN_LAUNCH_VERBOSE=1 says what becomes of each call, and `kiln cache stats`
counts them.
)";

// Has one character for each kiln-launch among the callers of this process.
constexpr char kDepth[] = "KILN_LAUNCH_DEPTH";

// As a shell's for a command that it cannot run.
constexpr int kCannotRun = 127;

int Fail(absl::string_view message) {
  WriteAll(STDERR_FILENO,
           absl::StrCat("kiln-launch: error: ", Printable(message), "\n"))
      .IgnoreError();
  return kCannotRun;
}

int Main(Words words) {
  if (std::filesystem::path(words[0]).filename().native().starts_with(
          "kiln-launch")) {
    words.erase(words.begin());
    if (words.empty() || words[0].starts_with('-')) {
      const std::string flag = words.empty() ? "" : words[0];
      const bool is_asked =
          flag == "--version" || flag == "--help" || flag == "-h";
      WriteAll(is_asked ? STDOUT_FILENO : STDERR_FILENO,
               flag == "--version"
                   ? absl::StrCat("kiln-launch ", kVersion, "\n")
                   : kHelp)
          .IgnoreError();
      return is_asked ? 0 : static_cast<int>(ExitStatus::kBadUsage);
    }
  }
  const Call call = {FindRealCompiler(words[0]),
                     {words.begin() + 1, words.end()}};
  if (call.compiler.empty()) {
    return Fail(
        absl::StrCat("the PATH has no real ",
                     std::filesystem::path(words[0]).filename().native()));
  }
  // A compiler may be a script that runs a link to this program.
  constexpr size_t kMostDepth = 4;
  const std::string depth = Environment(kDepth);
  if (depth.size() >= kMostDepth)
    return Fail(call.compiler + " leads back to kiln-launch");
  setenv(kDepth, (depth + "+").c_str(), /*replace=*/1);
  if (depth.empty() && Launch(CompilerAt(call.compiler), call).ok()) return 0;
  return Fail(Become(call.compiler, call.arguments).message());
}

}  // namespace
}  // namespace kiln::launch

// Like `kiln`, it runs no destructor.
int main(int argc, char** argv) {
  std::_Exit(argc == 0 ? 2 : kiln::launch::Main({argv, argv + argc}));
}
