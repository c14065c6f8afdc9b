#include "services/ptxas/command_line.h"

#include <algorithm>
#include <map>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/status_macros.h"

namespace kiln::ptxas {
namespace {

struct Option {
  absl::string_view name;
  absl::string_view short_name;
  bool takes_value = false;
};

// CLI11 has no long options with one dash.
constexpr Option kOptions[] = {
    {"--compile-only", "-c"},
    {"--device-debug", "-g"},
    {"--disable-warnings", "-w"},
    {"--dont-merge-basicblocks", "-no-bb-merge"},
    {"--fmad", "-fmad", true},
    {"--generate-line-info", "-lineinfo"},
    {"--gpu-name", "-arch", true},
    {"--help", "-h"},
    {"--input-as-string", "-ias", true},
    {"--machine", "-m", true},
    {"--maxrregcount", "-maxrregcount", true},
    {"--opt-level", "-O", true},
    {"--output-file", "-o", true},
    {"--regAllocOptLevel", "-regAllocOptLevel", true},
    {"--return-at-end", "-ret-end"},
    {"--suppress-debug-info", "-suppress-debug-info"},
    {"--verbose", "-v"},
    {"--version", "-V"},
    {"--warn-on-spills", "-warn-spills"},
};

// The values by the options' long names. The input's name is empty.
using Given = std::map<absl::string_view, std::string>;

absl::Status Unknown(absl::string_view what) {
  return absl::UnimplementedError(absl::StrCat("Kiln does not take ", what));
}

// As in "-arch=sm_90", "-arch", "-O3" and "-m64".
std::pair<absl::string_view, std::optional<absl::string_view>> SplitWord(
    absl::string_view word) {
  if (word.size() > 2 && (word[1] == 'O' || word[1] == 'm') &&
      absl::ascii_isdigit(word[2])) {
    return {word.substr(0, 2), word.substr(2)};
  }
  const size_t equals = word.find('=');
  if (equals == absl::string_view::npos) return {word, std::nullopt};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

absl::StatusOr<Given> Collect(std::span<const std::string> words) {
  Given given;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "-" || !word.starts_with('-')) {
      if (!given.emplace("", word).second)
        return Unknown(absl::StrCat("a second input, '", word, "'"));
      continue;
    }
    auto [name, value] = SplitWord(word);
    const auto* option = std::ranges::find_if(kOptions, [&](const Option& o) {
      return name == o.name || name == o.short_name;
    });
    if (option == std::end(kOptions) || (value && !option->takes_value))
      return Unknown(absl::StrCat("the option '", word, "'"));
    if (option->takes_value && !value) {
      if (++i == words.size())
        return Unknown(absl::StrCat("'", word, "' without a value"));
      value = words[i];
    }
    const std::string text(value.value_or(""));
    if (given.emplace(option->name, text).first->second != text)
      return Unknown(absl::StrCat("two values for '", name, "'"));
  }
  return given;
}

absl::Status UnknownValue(const Given::value_type& option) {
  return Unknown(absl::StrCat("'", option.first, "=", option.second, "'"));
}

absl::Status ChooseCode(const Given& given, v1::CompileOptions& options) {
  for (const auto& option : given) {
    const auto& [name, value] = option;
    uint32_t number = 0;
    const bool is_number = absl::SimpleAtoi(value, &number);
    if (name == "--machine" && value != "64") return UnknownValue(option);
    if (name == "--gpu-name" && !value.starts_with("sm_"))
      return UnknownValue(option);
    if (name == "--opt-level") {
      if (!is_number || number > 3) return UnknownValue(option);
      options.set_optimization_level(number);
    }
    if (name == "--maxrregcount") {
      if (number < 1 || number > 255) return UnknownValue(option);
      options.set_max_registers(number);
    }
    if (name == "--regAllocOptLevel") {
      if (value != "2") return UnknownValue(option);
      options.mutable_nvptx()->set_triton_register_allocation(true);
    }
    if (name == "--fmad") {
      if (value != "true" && value != "false") return UnknownValue(option);
      if (value == "false") options.set_fma_contraction(false);
    }
  }
  options.set_relocatable(given.contains("--compile-only"));
  return absl::OkStatus();
}

absl::Status ChooseDebugInfo(const Given& given, v1::CompileOptions& options) {
  const bool is_full = given.contains("--device-debug");
  const bool has_lines = given.contains("--generate-line-info");
  const bool keeps_blocks = given.contains("--dont-merge-basicblocks");
  if (keeps_blocks != given.contains("--return-at-end") ||
      (keeps_blocks && !is_full)) {
    return Unknown(
        "'--dont-merge-basicblocks' or '--return-at-end' without the other and "
        "'--device-debug'");
  }
  if (is_full && (has_lines || options.optimization_level() > 0)) {
    return Unknown(
        "'--device-debug' with '--generate-line-info' or an '--opt-level' "
        "above 0");
  }
  if (is_full) options.set_debug_info(v1::DEBUG_INFO_FULL);
  if (has_lines) options.set_debug_info(v1::DEBUG_INFO_LINES);
  v1::PtxOptions& ptx = *options.mutable_nvptx()->mutable_ptx();
  ptx.set_merge_debug_blocks(is_full && !keeps_blocks);
  ptx.set_suppress_debug_info(given.contains("--suppress-debug-info"));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(
    std::span<const std::string> words) {
  KILN_ASSIGN_OR_RETURN(const Given given, Collect(words));
  const auto take = [&](absl::string_view name, std::string& value) {
    const auto found = given.find(name);
    if (found != given.end()) value = found->second;
    return found != given.end();
  };
  CommandLine line = {.wants_version = given.contains("--version"),
                      .wants_help = given.contains("--help"),
                      .verbose = given.contains("--verbose"),
                      .warn_on_spills = given.contains("--warn-on-spills"),
                      .no_warnings = given.contains("--disable-warnings")};
  if (line.wants_version || line.wants_help) return line;

  line.input_is_text = take("--input-as-string", line.input);
  // ptxas cuts the option's value at commas, into several inputs.
  if (take("", line.input) == line.input_is_text ||
      (line.input_is_text && absl::StrContains(line.input, ','))) {
    return Unknown("a command line without exactly one input");
  }
  take("--output-file", line.output);
  take("--gpu-name", line.architecture);
  KILN_RETURN_IF_ERROR(ChooseCode(given, line.options));
  KILN_RETURN_IF_ERROR(ChooseDebugInfo(given, line.options));
  return line;
}

}  // namespace kiln::ptxas
