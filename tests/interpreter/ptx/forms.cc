#include "tests/interpreter/ptx/forms.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tests/interpreter/ptx/error.h"

namespace kiln::interpreter::ptx {
namespace {

constexpr std::pair<absl::string_view, absl::string_view> kAbbreviations[] = {
    {"BITS", "b16|b32|b64"},
    {"SIGNED", "s16|s32|s64"},
    {"UNSIGNED", "u16|u32|u64"},
    {"LONG", "s32|s64|u32|u64"},
    {"INT", "s16|s32|s64|u16|u32|u64"},
    {"BYTE", "s8|u8"},
    {"HALF", "f16|f16x2"},
    {"BFLOAT", "bf16|bf16x2"},
    {"FLOAT", "f16|bf16|f32|f64"},
    {"ROUND", "rn|rz|rm|rp"},
    {"WHOLE", "rni|rzi|rmi|rpi"},
    {"ORDER", "eq|ne|lt|le|gt|ge"},
    {"UNORDERED", "equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"LOGIC", "and|or|xor"},
    {"SHARED", "shared|shared::cta|shared::cluster"},
    {"PARAM", "param|param::entry|param::func"},
    {"SCOPE", "cta|cluster|gpu|sys"},
    {"SEMANTICS", "relaxed|acquire|release|acq_rel"},
    {"EVICT",
     "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|"
     "L1::no_allocate"},
    {"PREFETCH", "L2::64B|L2::128B|L2::256B"},
};

constexpr std::pair<absl::string_view, Rounding> kRoundings[] = {
    {"rz", Rounding::kTowardZero}, {"rzi", Rounding::kTowardZero},
    {"rm", Rounding::kDown},       {"rmi", Rounding::kDown},
    {"rp", Rounding::kUp},         {"rpi", Rounding::kUp},
};

// One word of a form's syntax.
struct Slot {
  std::vector<std::string> choices;
  bool optional = false;

  bool Takes(absl::string_view word) const {
    return std::ranges::find(choices, word) != choices.end();
  }
};

struct Syntax {
  const Form* form;
  std::vector<Slot> slots;
};

std::vector<Syntax> ExpandForms() {
  std::vector<Syntax> all;
  for (const auto chapter :
       {IntegerForms(), FloatForms(), ComparisonForms(), MemoryForms(),
        ControlForms(), WarpForms(), MatrixForms()}) {
    for (const Form& form : chapter) {
      Syntax& syntax = all.emplace_back(&form);
      for (absl::string_view word : absl::StrSplit(form.syntax, ' ')) {
        const bool optional = absl::ConsumeSuffix(&word, "?");
        syntax.slots.push_back(
            {absl::StrSplit(
                 absl::StrReplaceAll(word, absl::MakeSpan(kAbbreviations)),
                 '|'),
             optional});
      }
    }
  }
  return all;
}

bool Matches(const std::vector<Slot>& slots,
             const std::vector<absl::string_view>& words) {
  if (!slots[0].Takes(words[0])) return false;
  std::vector<bool> filled(slots.size());
  size_t after_last_type = 0;
  for (const absl::string_view word : words) {
    const bool is_type = FindType(word).has_value();
    size_t i = is_type ? after_last_type : 0;
    while (i < slots.size() && (filled[i] || !slots[i].Takes(word))) ++i;
    if (i == slots.size()) return false;
    filled[i] = true;
    if (is_type) after_last_type = i + 1;
  }
  for (size_t i = 0; i < slots.size(); ++i) {
    if (!filled[i] && !slots[i].optional) return false;
  }
  return true;
}

Type OperandType(const Mnemonic& op, char letter) {
  switch (letter) {
    case 't':
      return op.types[0];
    case 's':
      return op.types[1];
    case 'r':
      return op.types[2];
    case 'w':
      return {op.types[0].kind, 2 * op.types[0].Bits()};
    case 'u':
      return kU32;
    case 'p':
      return kPredicate;
    default:
      return kU64;
  }
}

Mnemonic Describe(const Form& form,
                  const std::vector<absl::string_view>& words) {
  Mnemonic op{&form};
  for (int types = 0; const absl::string_view word : words) {
    if (const std::optional<Type> type = FindType(word)) {
      op.types.at(types++) = *type;
      continue;
    }
    op.words.push_back(word);
    op.space = FindSpace(word).value_or(op.space);
    if (word == "v2" || word == "v4" || word == "v8") {
      op.vector_size = word[1] - '0';
    }
  }
  for (const auto& [word, rounding] : kRoundings) {
    if (op.Has(word)) op.rounding = rounding;
  }
  for (const char letter : form.operands) {
    if (letter != '?') op.operand_types.push_back(OperandType(op, letter));
  }
  op.required_operands =
      std::min(form.operands.find('?'), form.operands.size());
  op.by_lane = op.types[0].lanes > 1 &&
               form.operands.find_first_not_of('t') == absl::string_view::npos;
  return op;
}

}  // namespace

const Mnemonic& Decode(const std::string& text) {
  static const std::vector<Syntax> all = ExpandForms();
  static std::map<std::string, Mnemonic> decoded;
  auto& [key, op] = *decoded.try_emplace(text).first;
  if (op.form != nullptr) return op;
  const std::vector<absl::string_view> words = absl::StrSplit(key, '.');
  for (const auto& [form, slots] : all) {
    if (Matches(slots, words)) return op = Describe(*form, words);
  }
  Unknown("the instruction ", text, " is not known");
}

}  // namespace kiln::interpreter::ptx
