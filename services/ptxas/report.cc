#include "services/ptxas/report.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "ptxas_version.h"
#include "services/base/text.h"

namespace kiln::ptxas {
namespace {

constexpr char kAborted[] = "Ptx assembly aborted due to errors";

std::string InputName(const CommandLine& line) {
  return line.input_is_text ? "application ptx input" : line.input;
}

// The log is that of --verbose --warn-on-spills, for a file called "input".
std::string FilterLog(absl::string_view log, const CommandLine& line) {
  std::string shown;
  bool is_shown = true;
  for (absl::string_view text : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    // Other lines go on with the last message.
    if (absl::StartsWith(text, "ptxas ")) {
      const absl::string_view head = text.substr(0, text.find(": "));
      is_shown = true;
      if (absl::StrContains(head, " info"))
        is_shown = line.verbose || absl::StrContains(text, ": (C7");
      if (absl::StrContains(head, " warning"))
        is_shown = !line.no_warnings &&
                   (line.warn_on_spills ||
                    !absl::StrContains(text, ": Registers are spilled"));
    }
    if (!is_shown) continue;
    if (absl::ConsumePrefix(&text, "ptxas input, line "))
      absl::StrAppend(&shown, "ptxas ", Printable(InputName(line)), ", line ");
    absl::StrAppend(&shown, Printable(text), "\n");
  }
  return shown;
}

}  // namespace

std::string Fatal(absl::string_view message) {
  return absl::StrCat("ptxas fatal   : ", Printable(message), "\n");
}

bool HasCubin(const v1::CompileResult& result) {
  return result.artifacts_size() == 1 && !result.assembler_log().empty();
}

std::optional<std::string> Report(const v1::CompileResult& result,
                                  const CommandLine& line) {
  std::string report = FilterLog(result.assembler_log(), line);
  // The library leaves this out after a fatal error in a file's first lines.
  if (!line.input_is_text && absl::StrContains(report, "; fatal   : ") &&
      !absl::StrContains(report, kAborted))
    report += Fatal(kAborted);
  if (HasCubin(result) || absl::StrContains(report, " fatal   : ") ||
      absl::StrContains(report, " error   : ")) {
    return report;
  }
  return std::nullopt;
}

std::string Explain(const v1::CompileResult& result) {
  const auto error = std::ranges::find(result.diagnostics(), v1::SEVERITY_ERROR,
                                       &v1::Diagnostic::severity);
  return error == result.diagnostics().end() ? "the input is not PTX"
                                             : error->message();
}

std::string Version(const v1::ListTargetsResponse& listing) {
  const auto& components = listing.toolchain().components();
  const auto built_in =
      std::ranges::find(components, "nvptxcompiler", &v1::Component::name);
  if (built_in == components.end()) return "";
  std::string version = Printable(built_in->version());
  std::string release = version.substr(0, version.rfind('.'));
  for (const v1::Target& target : listing.targets()) {
    for (const v1::Assembler& named : target.assemblers()) {
      if (named.is_default()) version = release = Printable(named.version());
    }
  }
  if (version == KILN_PTXAS_VERSION) return KILN_PTXAS_BANNER;
  // Of another assembler, only the line that programs read is known.
  const absl::string_view banner = KILN_PTXAS_BANNER;
  return absl::StrCat(banner.substr(0, banner.find('\n')),
                      "\nCuda compilation tools, release ", release, ", V",
                      version, "\n");
}

}  // namespace kiln::ptxas
