#include "services/cli/format.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "google/protobuf/util/json_util.h"
#include "services/base/enum_names.h"
#include "services/base/text.h"
#include "services/cli/excerpt.h"

namespace kiln {
namespace {

std::string Styled(absl::string_view text, const char* style, bool color) {
  return color ? absl::StrCat("\033[", style, "m", text, "\033[0m")
               : std::string(text);
}

std::string Heading(absl::string_view place, v1::Severity severity,
                    bool color) {
  const std::string label =
      severity == v1::SEVERITY_NOTE      ? Styled("note:", "1;36", color)
      : severity == v1::SEVERITY_WARNING ? Styled("warning:", "1;35", color)
                                         : Styled("error:", "1;31", color);
  return absl::StrCat(Styled(absl::StrCat(Printable(place), ":"), "1", color),
                      " ", label, " ");
}

std::string FormatKernel(const v1::Kernel& kernel) {
  std::vector<std::string> figures;
  const auto add = [&](bool known, uint32_t value, const char* unit) {
    if (known) figures.push_back(absl::StrCat(value, " ", unit));
  };
  add(true, kernel.parameters_size(),
      kernel.parameters_size() == 1 ? "parameter" : "parameters");
  add(kernel.has_registers(), kernel.registers(), "registers");
  add(kernel.has_scalar_registers(), kernel.scalar_registers(),
      "scalar registers");
  add(kernel.accumulator_registers() != 0, kernel.accumulator_registers(),
      "accumulator registers");
  add(kernel.has_spill_store_bytes(), kernel.spill_store_bytes(),
      "bytes of spill stores");
  add(kernel.has_spill_load_bytes(), kernel.spill_load_bytes(),
      "bytes of spill loads");
  add(kernel.has_spilled_registers(), kernel.spilled_registers(),
      "spilled registers");
  add(kernel.has_spilled_scalar_registers(), kernel.spilled_scalar_registers(),
      "spilled scalar registers");
  add(kernel.has_shared_bytes(), kernel.shared_bytes(),
      "bytes of shared memory");
  add(kernel.has_stack_bytes(), kernel.stack_bytes(),
      kernel.dynamic_stack() ? "bytes of stack or more" : "bytes of stack");
  add(kernel.has_wave_size(), kernel.wave_size(), "threads a wave");
  const v1::LaunchBounds& bounds = kernel.launch_bounds();
  add(bounds.has_max_threads_per_block(), bounds.max_threads_per_block(),
      "threads a block at most");
  add(bounds.has_min_blocks_per_multiprocessor(),
      bounds.min_blocks_per_multiprocessor(),
      "blocks a multiprocessor at least");
  if (!bounds.required_block_size().empty()) {
    figures.push_back(absl::StrCat(
        "blocks of ", absl::StrJoin(bounds.required_block_size(), "x")));
  }
  if (!bounds.required_cluster_size().empty()) {
    figures.push_back(absl::StrCat(
        "clusters of ", absl::StrJoin(bounds.required_cluster_size(), "x")));
  }
  return absl::StrCat("  kernel ", Printable(kernel.name()), ": ",
                      absl::StrJoin(figures, ", "), "\n");
}

std::string FormatArchitecture(const v1::Architecture& architecture) {
  std::vector<std::string> notes;
  if (!architecture.wave_sizes().empty()) {
    notes.push_back(absl::StrCat(
        "wave ", absl::StrJoin(architecture.wave_sizes(), " or ")));
  }
  for (const std::string& feature : architecture.target_id_features()) {
    notes.push_back(absl::StrCat(":", feature, "+/-"));
  }
  if (!architecture.machine_code()) notes.push_back("assembly only");
  if (!architecture.device_libraries()) notes.push_back("no device libraries");
  if (!architecture.oldest_driver().empty()) {
    notes.push_back(absl::StrCat("needs ", architecture.oldest_driver()));
  }
  return absl::StrFormat("  %-16s %s", architecture.name(),
                         absl::StrJoin(notes, ", "));
}

}  // namespace

std::string FormatDiagnostic(absl::string_view input,
                             const v1::Diagnostic& diagnostic,
                             absl::string_view architectures, bool color) {
  const v1::SourcePosition& position = diagnostic.position();
  std::string place =
      position.file().empty() ? std::string(input) : position.file();
  if (position.line() != 0) {
    absl::StrAppend(&place, ":", position.line());
    if (position.column() != 0) absl::StrAppend(&place, ":", position.column());
  }

  std::vector<std::string> lines = absl::StrSplit(
      absl::StripTrailingAsciiWhitespace(diagnostic.message()), '\n');
  if (!diagnostic.function().empty()) {
    absl::StrAppend(&lines[0], ", in function '", diagnostic.function(), "'");
  }
  if (!architectures.empty())
    absl::StrAppend(&lines[0], ", for ", architectures);
  if (!diagnostic.code().empty())
    absl::StrAppend(&lines[0], " [", diagnostic.code(), "]");
  for (std::string& line : lines) line = Printable(line);
  // Indented, so that a module's text cannot pass for a diagnostic.
  return absl::StrCat(Heading(place, diagnostic.severity(), color),
                      absl::StrJoin(lines, "\n  "), "\n");
}

std::string FormatDiagnostics(absl::string_view input,
                              const v1::CompileResponse& response, bool color,
                              bool shows_lines) {
  struct Distinct {
    const v1::Diagnostic* diagnostic;
    std::vector<absl::string_view> architectures;
  };
  std::vector<Distinct> distinct;
  std::map<std::string, size_t> indices;
  for (const v1::CompileResult& result : response.results()) {
    for (const v1::Diagnostic& diagnostic : result.diagnostics()) {
      const auto [index, added] =
          indices.emplace(diagnostic.SerializeAsString(), distinct.size());
      if (added) distinct.push_back({&diagnostic});
      auto& architectures = distinct[index->second].architectures;
      if (architectures.empty() ||
          architectures.back() != result.architecture()) {
        architectures.push_back(result.architecture());
      }
    }
  }
  std::string text;
  for (const auto& [diagnostic, architectures] : distinct) {
    const bool all = std::ssize(architectures) == response.results_size();
    text +=
        FormatDiagnostic(input, *diagnostic,
                         all ? "" : absl::StrJoin(architectures, ", "), color);
    if (shows_lines) text += ReadExcerpt(diagnostic->position());
  }
  return text;
}

std::string FormatError(absl::string_view message, bool color) {
  return absl::StrCat(Heading("kiln", v1::SEVERITY_ERROR, color),
                      Printable(message), "\n");
}

std::string FormatFigures(absl::string_view input,
                          const v1::CompileResult& result) {
  if (result.kernels().empty() && result.timings().empty()) return "";
  std::string text = absl::StrCat(Printable(input), " for ",
                                  Printable(result.architecture()), ":\n");
  for (const v1::Kernel& kernel : result.kernels())
    text += FormatKernel(kernel);
  const auto format_stage = [](std::string* out,
                               const v1::StageTiming& timing) {
    absl::StrAppendFormat(
        out, "%s %.1f ms", Printable(timing.stage()),
        static_cast<double>(timing.wall_microseconds()) / 1000);
  };
  const v1::CacheOutcome outcome = result.cache_outcome();
  // Source code that clang refuses does not reach the cache.
  absl::StrAppend(
      &text, "  cache: ",
      outcome == v1::CACHE_OUTCOME_UNSPECIFIED ? "miss" : NameOf(outcome));
  if (result.parts() != 0)
    absl::StrAppend(&text, ", ", result.compiled_parts(), " of ",
                    result.parts(), " parts compiled");
  text += "\n";
  if (result.timings().empty()) return text;
  absl::StrAppend(&text, "  stages: ",
                  absl::StrJoin(result.timings(), ", ", format_stage), "\n");
  return text;
}

std::string FormatTargets(const v1::ListTargetsResponse& response) {
  std::string text;
  const auto add_line = [&](absl::string_view line) {
    absl::StrAppend(&text, Printable(line), "\n");
  };
  for (const v1::Target& target : response.targets()) {
    add_line(target.name());
    for (const v1::Architecture& architecture : target.architectures()) {
      add_line(FormatArchitecture(architecture));
    }
    for (const v1::Assembler& assembler : target.assemblers()) {
      add_line(absl::StrCat("  --assembler ", assembler.name(),
                            assembler.is_default() ? " (the default)" : "",
                            ": version ", assembler.version(), ", needs ",
                            assembler.oldest_driver(), ", for ",
                            absl::StrJoin(assembler.architectures(), " ")));
    }
  }
  add_line("toolchain");
  for (const v1::Component& component : response.toolchain().components()) {
    add_line(
        absl::StrFormat("  %-16s %s", component.name(), component.version()));
  }
  add_line(absl::StrFormat("  %-16s %s", "fingerprint",
                           response.toolchain().fingerprint()));
  return text;
}

std::string FormatBuiltins(const v1::ListBuiltinsResponse& response) {
  std::string text;
  for (const v1::Builtin& builtin : response.builtins()) {
    std::string line = builtin.name() + builtin.signature();
    if (!builtin.required_features().empty()) {
      absl::StrAppend(&line, "  [", builtin.required_features(), "]");
    }
    absl::StrAppend(&text, Printable(line), "\n");
  }
  return text;
}

std::string FormatJson(const google::protobuf::Message& message) {
  std::string json;
  // This fails only for types that kiln.v1 does not use, such as Any.
  std::ignore = google::protobuf::util::MessageToJsonString(message, &json);
  // Protobuf escapes the other characters that turn the direction of text.
  return absl::StrReplaceAll(json, {{"\u061c", "\\u061c"},
                                    {"\u2066", "\\u2066"},
                                    {"\u2067", "\\u2067"},
                                    {"\u2068", "\\u2068"},
                                    {"\u2069", "\\u2069"}}) +
         "\n";
}

}  // namespace kiln
