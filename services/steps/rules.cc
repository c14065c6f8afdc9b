#include "services/steps/rules.h"

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/status_macros.h"
#include "re2/re2.h"
#include "services/base/digest.h"
#include "services/base/text.h"

namespace kiln::launch {
namespace {

// Regular expressions, in which spaces and line ends mean nothing. FILE is a
// file of the step, VALUE a text that cannot be a path, and TEXT any that the
// tool does not open.
struct Rules {
  const char* kind;
  // One argument.
  const char* words;
  // Two arguments, with a semicolon between them.
  const char* pairs;
  // Exceptions to `words`.
  const char* refused;
};

constexpr char kFile[] = R"(tmp[0-9]{1,4}\.[a-z_]{1,16})";

// cudafe++ and cicc share a front end.
constexpr char kCudaFrontEndWords[] = R"(
  FILE | -w | -O[0-3] | -g | -m64 | -tused | -lto |
  --(c\+\+[0-9]+ | m64 | clang | (gnu|clang)_version=[0-9]+ | allow_managed |
     (no_)?display_error_number | brief_diagnostics | promote_warnings |
     parse_templates | gen_module_id_file | debug_mode | device-c | partial-link |
     simt-only | static-host-stub | host-stub-linkage-explicit |
     device-hidden-visibility | extended-lambda | relaxed_constexpr |
     no_host_device_[a-z_]+ | no_exceptions | (un)?signed_chars | no-version-ident |
     gen_div_approx_ftz | keep-device-functions | emit-optix-ir | emit-lifetime-intrinsics |
     (diag_[a-z]+ | context_limit | pending_instantiations | error_limit |
      unicode_source_kind | Ofast-compile)=VALUE) |
  -(ftz|prec_div|prec_sqrt|fmad|jump-table-density|split-compile(-extended)?)=[0-9]+ |
  -(fast-math | generate-line-info | extra-device-vectorization | inline-info |
    kernel-params-are-restrict))";
constexpr char kCudaFrontEndPairs[] = R"(
  --orig_src_(file|path)_name;TEXT | --frandom-seed;TEXT |
  (--(gen_c|stub|module_id|include|gen_device)_file_name | -o | -olto);FILE |
  (--diag_[a-z]+ | -arch | -maxreg | -split-compile(-extended)?);\wVALUE)";

// What has gcc or clang load code, read or write other files, or look at the
// machine.
constexpr char kRefusedOfCompilers[] = R"(
  -f(plugin | pass-plugin | profile | auto-profile | cs-profile | memory-profile |
     branch-probabilities | test-coverage | coverage | create-profile | dump | opt-info |
     stack-usage | callgraph-info | save-optimization | optimization-record |
     compare-debug | time- | mem-report | proc-stat | module | implicit-module |
     prebuilt | builtin-module | use-ld | syntax-only | xray | crash | deps- |
     sanitize[a-z-]*list | diagnostics-(format|add-output|set-output) | thin |
     basic-block-sections | randomize-layout | override-record | codegen-data |
     ms-secure-hotpatch | embed-bitcode | ixit | [a-z-]*strip-path).* |
  -W[alp],.* | -gsplit-dwarf.* | -gmodules | -gen.* | -gcc.* | -m.*native.* | -mllvm.* |
  -module.* | -mlink.* | -main-file-name | -migrate | -mt-migrate.*)";

constexpr Rules kRules[] = {
    {"cudafe++", kCudaFrontEndWords, kCudaFrontEndPairs, ""},
    {"cicc", kCudaFrontEndWords, kCudaFrontEndPairs, ""},
    {"ptxas", R"(
       FILE | -O[0-4] | -m64 | (\w|-O)VALUE |
       --?(o | output-file | arch | gpu-name | m | machine | opt-level | c | compile-only |
           v2? | verbose2? | w | disable-warnings | Werror | warning-as-error | warn-[a-z-]+ |
           g | device-debug | lineinfo | generate-line-info | suppress-[a-z-]+ |
           no-bb-merge | dont-merge-basicblocks | ret-end | return-at-end | fmad |
           [a-z-]*maxrregcount | maxntid | minnctapersm | [df][ls]cm |
           (def|force)-(load|store)-cache | Ofc | Ofast-compile | e | entry | ewp |
           extensible-whole-program | pic | position-independent-code | split-compile |
           regUsageLevel | register-usage-level | regAllocOptLevel | preserve-relocs |
           allow-expensive-optimizations | disable-optimizer-const(ant)?s |
           device-stack-protector | sp-bounds-check | sanitize | opt-fp-atomics |
           optimize-float-atomics | override-directive-values | astoolspatch |
           compile-as-tools-patch | legacy-bar-warp-wide-behavior |
           make-errors-visible-at-exit | g(no)?-[a-z-]+-access-check)(=VALUE)?)",
     "", ""},
    {"fatbinary", R"(
       FILE | -64 | -g | --device-c | --cuda | --create | --?compress(-all|-mode)?(=VALUE)? |
       --(create|embedded-fatbin)=FILE | --image[23]?=VALUE |
       --(ident|(cicc-)?cmdline)=TEXT)",
     "", ""},
    {"host", R"(
       FILE | -c | -o | -w | -pg? | -pipe | -pthread | -ansi | -pedantic(-errors)? |
       -(O|g|W|m|f|std=|-std=|-param=)VALUE |
       -f((debug|file|macro)-prefix-map|random-seed)=TEXT)",
     R"(-x;c\+\+-cpp-output | --param;\wVALUE)", kRefusedOfCompilers},
    {"clang", R"(
       FILE | -cc1 | - | -S | -w | -emit-(obj|llvm|llvm-bc|llvm-uselists) |
       -(O|g|W|R|m|f|std=|cuid=|target-sdk-version=|debug-info-|debugger-tuning=|dwarf-|
         exception-model=|complex-range=|compress-debug-sections=|-linker-option=|
         -dependent-lib=|-offload-targets=|-(no-)?system-header-prefix=)VALUE |
       -(disable-(free|llvm-verifier|llvm-passes|red-zone|O0-optnone|lifetime-markers) |
          clear-ast-before-backend | pthread |
         discard-value-names | no-integrated-as | pic-is-pie | vectorize-(loops|slp) |
         relaxed-aliasing | pedantic(-errors)? | -(no-)?offload(-new-driver|lib) | pg | Q[ny] |
         (no-|new-)?(pointer|struct-path)-tbaa | no-implicit-float | debug-forward-template-params |
         nostd(systeminc|inc\+\+) | nobuiltininc | -mrelax-relocations | -crel |
         -hipstdpar | -gpu-max-threads-per-block=[0-9]+) |
       -f((debug|macro)-prefix-map|debug-compilation-dir)=TEXT | -[DU].TEXT)",
     R"(
       -main-file-name;TEXT | (-mlink-(builtin-bitcode|bitcode-file) | -o);FILE |
       -(aux-)?target-feature;[-+]VALUE |
       -((aux-)?(triple|target-cpu) | tune-cpu | target-abi | x | pic-level |
         stack-protector(-buffer-size)? | source-date-epoch | [fm][a-z-]+);\wVALUE |
       -mllvm;--?(amdgpu|nvptx|enable|disable|inline|unroll|pragma-unroll|lsr|greedy|
                  vectorize|slp|generate-arange)VALUE)",
     kRefusedOfCompilers},
    {"lld", R"(
       FILE | -o | -shared | --no-undefined | --(no-)?whole-archive | --lto-(CG)?O[0-3] |
       --lto-partitions=[0-9]+ |
       -plugin-opt=(O[0-3] | mcpu=VALUE |
                    --?(amdgpu|mattr|enable|disable|inline|unroll|lsr|greedy)VALUE))",
     "-flavor;gnu | -m;elf64_amdgpu", ""},
};

// A tool's expressions.
class Matcher {
 public:
  explicit Matcher(const Rules& rules)
      : words_(Expand(rules.words), RE2::Latin1),
        pairs_(Expand(rules.pairs), RE2::Latin1),
        refused_(Expand(rules.refused), RE2::Latin1) {}

  bool Takes(const std::string& word) const {
    return !word.empty() && RE2::FullMatch(word, words_) && !IsRefused(word);
  }

  bool Takes(const std::string& flag, const std::string& value) const {
    // These are refused only alone, or with other values.
    const bool is_exact = flag == "-mllvm" ? value.starts_with('-')
                                           : flag.starts_with("-mlink-") ||
                                                 flag == "-main-file-name";
    return !absl::StrContains(flag, ';') && !value.starts_with('@') &&
           (is_exact || !IsRefused(flag)) &&
           RE2::FullMatch(absl::StrCat(flag, ";", value), pairs_);
  }

 private:
  static std::string Expand(absl::string_view rule) {
    return absl::StrReplaceAll(rule, {{" ", ""},
                                      {"\n", ""},
                                      {"FILE", kFile},
                                      {"VALUE", R"([\w+,:=.-]*)"},
                                      {"TEXT", R"([^\x00]*)"}});
  }

  bool IsRefused(const std::string& word) const {
    return RE2::FullMatch(word, refused_);
  }

  const RE2 words_, pairs_, refused_;
};

const Rules* RulesOf(absl::string_view kind) {
  const Rules* found = std::ranges::find(kRules, kind, &Rules::kind);
  return found == std::end(kRules) ? nullptr : found;
}

absl::Status Refuse(absl::string_view what, absl::string_view word) {
  // The message may travel in a header, whose size gRPC limits.
  return absl::InvalidArgumentError(
      absl::StrCat(what, " '", Printable(word.substr(0, 200)), "'"));
}

absl::Status CheckNames(const v1::Step& step) {
  static const LazyRE2 kName = {kFile};
  std::set<std::string> names;
  const auto add = [&](const std::string& name) {
    return RE2::FullMatch(name, *kName) && names.insert(name).second
               ? absl::OkStatus()
               : Refuse("a step cannot have the file", name);
  };
  for (const v1::File& input : step.inputs()) {
    KILN_RETURN_IF_ERROR(add(input.name()));
    if (input.hash().size() != sizeof(Sha256))
      return Refuse("there is no SHA-256 of", input.name());
  }
  if (!step.standard_input().empty() && !names.contains(step.standard_input()))
    return Refuse("the step has no input", step.standard_input());
  for (const std::string& output : step.outputs())
    KILN_RETURN_IF_ERROR(add(output));
  return absl::OkStatus();
}

}  // namespace

bool IsKnownKind(absl::string_view kind) { return RulesOf(kind) != nullptr; }

absl::Status CheckStep(const v1::Step& step) {
  const Rules* const rules = RulesOf(step.tool().kind());
  if (rules == nullptr) return Refuse("Kiln knows no tool", step.tool().kind());
  KILN_RETURN_IF_ERROR(CheckNames(step));
  const Matcher matcher(*rules);
  const auto& words = step.arguments();
  // One of clang's many flags may take the next word, unknown to these rules.
  // If that is the first of a pair, the second is read as a flag or a path.
  const bool is_clang = step.tool().kind() == "clang";
  const auto could_mislead = [&](int i) {
    return is_clang && words[i] != "-mllvm" &&
           (words[i + 1].starts_with('-') ||
            absl::StrContains(words[i + 1], '/'));
  };
  for (int i = 0, end_of_pair = -1; i < words.size(); ++i) {
    if (i + 1 < words.size() && matcher.Takes(words[i], words[i + 1]) &&
        (i == end_of_pair || !could_mislead(i))) {
      end_of_pair = ++i + 1;
    } else if (!matcher.Takes(words[i])) {
      return Refuse(absl::StrCat(rules->kind, " has the unknown argument"),
                    words[i]);
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln::launch
