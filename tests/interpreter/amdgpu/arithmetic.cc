// Gives the rows of operations.h their operands, in all their encodings.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/StringSwitch.h"
#include "tests/interpreter/amdgpu/instructions.h"
#include "tests/interpreter/amdgpu/operations.h"
#include "tests/interpreter/amdgpu/step.h"

namespace kiln::interpreter::amdgpu {
namespace {

using llvm::StringRef;

// Replaces the first `from` in `text`, if there is one.
bool Replace(std::string& text, StringRef from, StringRef to) {
  const size_t at = text.find(from);
  if (at != std::string::npos) text.replace(at, from.size(), to);
  return at != std::string::npos;
}

// Removes the predicate from a comparison's mnemonic, and returns the Relations
// for which it holds.
uint32_t TakePredicate(std::string& mnemonic) {
  if (!StringRef(mnemonic).drop_front().starts_with("_cmp")) return 0;
  const StringRef name =
      StringRef(mnemonic).rsplit('_').first.rsplit('_').second;
  StringRef positive = name;
  const uint32_t inverse = positive.consume_front("n") ? 15 : 0;
  const int relations = llvm::StringSwitch<int>(positive)
                            .Case("f", 0)
                            .Case("lt", kLess)
                            .Cases({"eq", "e"}, kEqual)
                            .Case("le", kLess | kEqual)
                            .Case("gt", kGreater)
                            .Case("lg", kLess | kGreater)
                            .Case("ge", kGreater | kEqual)
                            .Case("o", kLess | kEqual | kGreater)
                            .Case("u", kUnordered)
                            .Cases({"t", "tru"}, 15)
                            .Default(-1);
  if (relations < 0) return 0;
  Replace(mnemonic, "_" + name.str() + "_", "_");
  return relations ^ inverse;
}

// The type that a word of a signature stands for.
Type TypeOf(StringRef word, StringRef mnemonic) {
  std::vector<Type> types;
  for (const StringRef part : llvm::split(mnemonic, '_')) {
    if (const std::optional<Type> type = ParseType(part))
      types.push_back(*type);
  }
  if (word == "T") return types.back();
  if (word == "D") return types.front();
  if (word == "S") return {Type::kUnsigned, std::min(types.back().bits, 32)};
  return ParseType(word).value_or(Type{Type::kMask});
}

class Binder {
 public:
  Binder(const Chip& chip, int wave_size)
      : chip_(chip), mask_dwords_(wave_size / 32) {}

  // Adds the steps of a statement. False if it is unknown.
  bool Add(Statement& statement) {
    std::string& mnemonic = statement.mnemonic;
    std::vector<Operand>& operands = statement.operands;
    if (Replace(mnemonic, "v_dual_", "v_") && mnemonic == "v_cndmask_b32") {
      operands.push_back(Operand::Scalar(kVcc, mask_dwords_));
    }
    if (mnemonic.starts_with("v_pk_")) return AddPacked(statement);
    if (Replace(mnemonic, "v_swap_", "v_mov_")) {
      Statement back = statement;
      std::ranges::reverse(back.operands);
      return AddPlain(statement) && AddPlain(back);
    }
    const bool saves = Replace(mnemonic, "_saveexec", "");
    if (saves || Replace(mnemonic, "_wrexec", "")) {
      const int dwords = mnemonic.ends_with("64") ? 2 : 1;
      const Operand exec = Operand::Scalar(kExec, dwords);
      operands.push_back(exec);
      Statement first = statement;
      if (saves) {
        first.mnemonic = dwords == 2 ? "s_mov_b64" : "s_mov_b32";
        first.operands = {operands[0], exec};
      }
      operands[0] = exec;
      return AddPlain(first) && AddPlain(statement);
    }
    return AddPlain(statement);
  }

  std::vector<Step> steps;

 private:
  // Gives the step its operation, and its operands with their types.
  std::optional<Step> Match(Statement& statement) const {
    Step step;
    std::string mnemonic = statement.mnemonic;
    std::vector<Operand> operands = statement.operands;
    step.writes_exec = Replace(mnemonic, "v_cmpx_", "v_cmp_");
    if (step.writes_exec && chip_.generation >= 10) {
      operands.insert(operands.begin(), Operand());
    }
    step.immediate = TakePredicate(mnemonic);
    step.operation = FindOperation(mnemonic);
    if (step.operation == nullptr) return std::nullopt;
    step.is_scalar = mnemonic.starts_with("s_") || mnemonic.starts_with("v_s_");
    if (step.is_scalar && step.operation->flag != Flag::kNone) {
      step.flag = Operand::Scalar(kScc);
    }

    size_t next = 0;
    bool is_source = false;
    for (const StringRef word : llvm::split(step.operation->signature, ' ')) {
      if (word == "=") {
        is_source = true;
      } else if (word == "@") {
        step.sources.push_back(step.result);
        step.accumulator = step.sources.size() - 1;
      } else if (word == "scc") {
        step.sources.push_back(Operand::Scalar(kScc));
      } else if (word == "vcc") {
        step.reads_vcc = true;
      } else if (next == operands.size()) {
        return std::nullopt;
      } else {
        Operand& operand = is_source     ? step.sources.emplace_back()
                           : word == "m" ? step.flag
                                         : step.result;
        operand = operands[next++];
        operand.type = TypeOf(word, mnemonic);
      }
    }
    if (next != operands.size()) return std::nullopt;
    step.clamps = statement.Take("clamp").has_value();
    return step;
  }

  bool AddPlain(Statement& statement) {
    std::optional<Step> step = Match(statement);
    if (!step) return false;
    const StringRef mnemonic = statement.mnemonic;
    if (step->result.type.bits == 16) PlaceHalf(statement, step->result);
    if (mnemonic.contains("_mix")) {
      SelectMixed(statement, *step);
    } else if (!SelectHalves(statement.TakeBits("op_sel"), *step)) {
      return false;
    }
    SelectSubdwords(statement, *step);
    if (step->accumulator) step->sources[*step->accumulator] = step->result;
    step->dpp = TakeDpp(statement);
    if (step->result.type.IsFloat()) {
      step->output_factor =
          static_cast<double>(statement.TakeNumber("mul", 1)) /
          statement.TakeNumber("div", 1);
    }
    if (mnemonic.contains("_bitop3_")) {
      step->immediate = statement.TakeNumber("bitop3");
    }
    if (mnemonic.contains("_fp8") || mnemonic.contains("_bf8")) {
      step->immediate =
          static_cast<uint32_t>(chip_.ByteFormat(mnemonic.contains("_fp8")));
    }
    if (mnemonic.contains("_iu"))
      step->immediate = statement.TakeBits("neg_lo");
    const StringRef relative =
        mnemonic.split("_movrel").second.split('_').first;
    if (relative.contains('s')) step->relative |= 1;
    if (relative.contains('d')) step->relative |= Step::kResultBit;
    Push(*std::move(step));
    return true;
  }

  // A packed instruction is the plain one twice, once for each half.
  bool AddPacked(Statement& statement) {
    Replace(statement.mnemonic, "v_pk_", "v_");
    const bool is_move = statement.mnemonic == "v_mov_b32";
    std::array selections = {statement.TakeBits("op_sel"),
                             statement.TakeBits("op_sel_hi", 7)};
    const std::array negations = {statement.TakeBits("neg_lo"),
                                  statement.TakeBits("neg_hi")};
    // v_pk_mov_b32 takes a half from each source, both by op_sel.
    if (is_move) selections[1] = selections[0] >> 1;
    for (const int half : {0, 1}) {
      Statement copy = statement;
      if (is_move) copy.operands.erase(copy.operands.begin() + 2 - half);
      std::optional<Step> step = Match(copy);
      if (!step) return false;
      const int bits = step->result.type.bits;
      for (int i = 0; Operand& source : step->sources) {
        source.Select(Field(selections[half], i, 1) * bits, bits);
        source.negate = Field(negations[half], i++, 1) != 0;
      }
      if (bits == 16) {
        step->result.Select(half * 16, 16);
      } else {
        step->result.index += half;
        step->result.dwords = 1;
      }
      Push(*std::move(step));
    }
    statement.Take("clamp");
    return true;
  }

  // A 16-bit result leaves the other half alone. On gfx9, the instructions
  // that came before op_sel clear it.
  void PlaceHalf(const Statement& statement, Operand& result) const {
    const StringRef mnemonic = statement.mnemonic;
    result.bits = 16;
    if (mnemonic.contains("_mixhi_")) result.shift = 16;
    if (chip_.generation == 9 &&
        (statement.has_short_form || mnemonic.contains("_legacy_") ||
         mnemonic.ends_with("k_f16"))) {
      result.rest = Operand::kZero;
    }
  }

  // op_sel has a bit for each source but a mask, and then one for the result.
  static bool SelectHalves(uint32_t selection, Step& step) {
    const auto select = [&](Operand& operand) {
      if (operand.type.kind == Type::kMask) return true;
      const bool is_high = (std::exchange(selection, selection >> 1) & 1) != 0;
      if (is_high) operand.Select(16, 16);
      return !is_high || operand.type.bits == 16;
    };
    return std::ranges::all_of(step.sources, select) && select(step.result) &&
           selection == 0;
  }

  // op_sel_hi says which sources are f16, and op_sel which half those are.
  static void SelectMixed(Statement& statement, Step& step) {
    const uint32_t high = statement.TakeBits("op_sel");
    const uint32_t narrow = statement.TakeBits("op_sel_hi");
    for (int i = 0; i < 3; ++i) {
      if (Field(narrow, i, 1) == 0) continue;
      step.sources[i].type.bits = 16;
      step.sources[i].Select(Field(high, i, 1) * 16, 16);
    }
  }

  // SDWA.
  static void SelectSubdwords(Statement& statement, Step& step) {
    const auto select = [](const std::string& part, Operand& operand) {
      const int bits = part[0] == 'B' ? 8 : part[0] == 'W' ? 16 : 32;
      operand.Select(bits == 32 ? 0 : (part.back() - '0') * bits, bits);
    };
    if (auto part = statement.Take("src0_sel")) select(*part, step.sources[0]);
    if (auto part = statement.Take("src1_sel")) select(*part, step.sources[1]);
    if (auto part = statement.Take("dst_sel")) select(*part, step.result);
    if (const auto rest = statement.Take("dst_unused")) {
      step.result.rest = *rest == "UNUSED_PAD"    ? Operand::kZero
                         : *rest == "UNUSED_SEXT" ? Operand::kSign
                                                  : Operand::kKeep;
    }
  }

  void Push(Step step) {
    for (Operand& source : step.sources) source.ResolveConstant();
    steps.push_back(std::move(step));
  }

  const Chip& chip_;
  const int mask_dwords_;
};

}  // namespace

Action BindArithmetic(std::vector<Statement>& statements, const Chip& chip,
                      int wave_size) {
  Binder binder(chip, wave_size);
  for (Statement& statement : statements) {
    if (!binder.Add(statement)) return nullptr;
  }
  return
      [steps = std::move(binder.steps)](Wave& wave) { RunSteps(steps, wave); };
}

}  // namespace kiln::interpreter::amdgpu
