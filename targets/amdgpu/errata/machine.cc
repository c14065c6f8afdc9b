// LLVM does not install the headers with AMDGPU's opcodes and registers, so
// they are known here by their names.

#include "targets/amdgpu/errata/machine.h"

#include <optional>
#include <vector>

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace kiln::amdgpu {
namespace {

using Names = std::initializer_list<llvm::StringRef>;

// What the rewrites need of a function. Its registers make sense only in SSA
// form.
class Code {
 public:
  explicit Code(llvm::MachineFunction& function)
      : function_(function),
        opcodes_(*function.getSubtarget().getInstrInfo()),
        physical_(*function.getSubtarget().getRegisterInfo()),
        virtual_(function.getRegInfo()) {}

  const llvm::TargetRegisterInfo& physical() const { return physical_; }
  llvm::MachineRegisterInfo& registers() const { return virtual_; }

  bool Has(llvm::StringRef features) const {
    return function_.getSubtarget().checkFeatures(features);
  }

  llvm::StringRef NameOf(const llvm::MachineInstr& instruction) const {
    return opcodes_.getName(instruction.getOpcode());
  }

  bool Is(const llvm::MachineInstr& instruction, Names prefixes) const {
    const llvm::StringRef name = NameOf(instruction);
    return llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
      return name.starts_with(prefix);
    });
  }

  // The instructions whose names start with one of `prefixes`.
  std::vector<llvm::MachineInstr*> Find(Names prefixes) const {
    std::vector<llvm::MachineInstr*> found;
    for (llvm::MachineBasicBlock& block : function_) {
      for (llvm::MachineInstr& instruction : block) {
        if (Is(instruction, prefixes)) found.push_back(&instruction);
      }
    }
    return found;
  }

  // The type that an instruction reads: "I16" of V_CVT_F16_I16_e64.
  llvm::StringRef SourceType(const llvm::MachineInstr& instruction) const {
    llvm::StringRef name = NameOf(instruction);
    for (const llvm::StringRef form : {"_e32", "_e64", "_fake16", "_t16"})
      name.consume_back(form);
    return name.rsplit('_').second;
  }

  const llvm::MCInstrDesc& Opcode(llvm::StringRef name) const {
    unsigned opcode = 0;
    while (opcodes_.getName(opcode) != name) ++opcode;
    return opcodes_.get(opcode);
  }

  llvm::MCRegister Register(llvm::StringRef name) const {
    unsigned number = 1;
    while (physical_.getName(number) != name) ++number;
    return number;
  }

  unsigned Part(llvm::StringRef name) const {
    unsigned index = 1;
    while (physical_.getSubRegIndexName(index) != name) ++index;
    return index;
  }

  // Empty for anything but a virtual register.
  llvm::StringRef ClassOf(const llvm::MachineOperand& operand) const {
    return operand.isReg() && operand.getReg().isVirtual()
               ? physical_.getRegClassName(
                     virtual_.getRegClass(operand.getReg()))
               : "";
  }

  const llvm::MachineInstr* Definition(
      const llvm::MachineOperand& operand) const {
    return operand.isReg() && operand.getReg().isVirtual()
               ? virtual_.getVRegDef(operand.getReg())
               : nullptr;
  }

  // Passes the result through a copy, which no peephole looks through, and
  // which later passes remove.
  void Shield(llvm::MachineInstr& instruction) const {
    llvm::MachineOperand& result = instruction.getOperand(0);
    const llvm::Register outer = result.getReg();
    result.setReg(virtual_.cloneVirtualRegister(outer));
    llvm::BuildMI(*instruction.getParent(),
                  std::next(instruction.getIterator()),
                  instruction.getDebugLoc(), Copy(), outer)
        .addReg(result.getReg());
  }

  // Puts `operand` into a register of its own, like that of its instruction's
  // result, with the instruction `move`.
  void MoveAside(llvm::MachineOperand& operand,
                 const llvm::MCInstrDesc& move) const {
    llvm::MachineInstr& user = *operand.getParent();
    const llvm::Register aside =
        virtual_.cloneVirtualRegister(user.getOperand(0).getReg());
    llvm::BuildMI(*user.getParent(), user, user.getDebugLoc(), move, aside)
        .add(operand);
    operand.ChangeToRegister(aside, /*isDef=*/false);
  }

  const llvm::MCInstrDesc& Copy() const {
    return opcodes_.get(llvm::TargetOpcode::COPY);
  }

 private:
  llvm::MachineFunction& function_;
  const llvm::TargetInstrInfo& opcodes_;
  const llvm::TargetRegisterInfo& physical_;
  llvm::MachineRegisterInfo& virtual_;
};

// Whether an integer instruction with its operands reversed may come to read
// `value` as the first of them.
bool FeedsReversedOperation(const Code& code, llvm::Register value) {
  return llvm::any_of(
      code.registers().use_nodbg_operands(value),
      [&](const llvm::MachineOperand& use) {
        const llvm::MachineInstr& user = *use.getParent();
        if (user.isRegSequence())
          return FeedsReversedOperation(code, user.getOperand(0).getReg());
        if (code.SourceType(user).starts_with("F")) return false;
        return code.NameOf(user).contains("REV_") ||
               (code.Is(user, {"V_SUB"}) &&
                use.getOperandNo() != user.getNumExplicitDefs());
      });
}

// Whether selection has put a constant or a uniform value into a vector
// register.
bool IsScalar(const Code& code, const llvm::MachineOperand& operand) {
  const llvm::MachineInstr* source = code.Definition(operand);
  if (source == nullptr) return operand.isImm();
  if (source->isCopy()) return IsScalar(code, source->getOperand(1));
  return code.Is(*source, {"S_", "V_MOV_B32_e", "V_MOV_B64_e",
                           "V_MOV_B64_PSEUDO", "V_READ"});
}

// The word of `operand` from bit `offset` on, if the folding of operands can
// come to know it.
std::optional<uint32_t> KnownWord(const Code& code,
                                  const llvm::MachineOperand& operand,
                                  unsigned offset = 0, unsigned depth = 0) {
  constexpr unsigned kDeepest = 8;
  if (operand.isImm())
    return offset < 64 ? std::optional<uint32_t>(operand.getImm() >> offset)
                       : std::nullopt;
  const llvm::MachineInstr* source = code.Definition(operand);
  if (source == nullptr || depth == kDeepest) return std::nullopt;
  const llvm::TargetRegisterInfo& physical = code.physical();
  if (operand.getSubReg() != 0)
    offset += physical.getSubRegIdxOffset(operand.getSubReg());
  const auto word = [&](unsigned index, unsigned start = 0) {
    return KnownWord(code, source->getOperand(index), offset - start,
                     depth + (source->isCopy() ? 0 : 1));
  };
  if (source->isCopy() ||
      code.Is(*source, {"S_MOV_B32", "S_MOV_B64", "V_MOV_B32_e32",
                        "V_MOV_B64_PSEUDO"})) {
    return word(1);
  }
  for (unsigned i = 1; source->isRegSequence() && i < source->getNumOperands();
       i += 2) {
    const unsigned part = source->getOperand(i + 1).getImm();
    const unsigned start = physical.getSubRegIdxOffset(part);
    if (start <= offset &&
        offset + 32 <= start + physical.getSubRegIdxSize(part))
      return word(i, start);
  }
  if (code.Is(*source, {"V_NOT_B32_e", "S_NOT_B32"})) {
    const std::optional<uint32_t> inverse = word(1);
    return inverse ? std::optional(~*inverse) : std::nullopt;
  }
  const bool is_and = code.Is(*source, {"V_AND_B32_e", "S_AND_B32"});
  const bool is_or = code.Is(*source, {"V_OR_B32_e", "S_OR_B32"});
  if (!is_and && !is_or && !code.Is(*source, {"V_XOR_B32_e", "S_XOR_B32"}))
    return std::nullopt;
  const std::optional<uint32_t> left = word(1);
  const std::optional<uint32_t> right = word(2);
  if (is_and && (left == 0U || right == 0U)) return 0;
  if (is_or && (left == ~0U || right == ~0U)) return ~0U;
  if (!left || !right) return std::nullopt;
  return is_and ? *left & *right : is_or ? *left | *right : *left ^ *right;
}

}  // namespace

void CopyHiddenValues(llvm::MachineFunction& function) {
  const Code code(function);
  const std::vector<llvm::MachineInstr*> hidden = code.Find({"SOFT_WQM"});
  // It has a meaning only beside this one.
  if (hidden.empty() || !code.Find({"WQM"}).empty()) return;
  for (llvm::MachineInstr* instruction : hidden) {
    instruction->setDesc(code.Copy());
    while (instruction->getNumOperands() > 2) instruction->removeOperand(2);
  }
}

// mixed-product-of-minus-zero: a product of floats that is rounded to 16 bits
// becomes a * b + 0, which is +0 for -0 (llvm/llvm-project 214544). An addend
// of the program's own is still in a register.
void AddMinusZeroToMixedProducts(llvm::MachineFunction& function) {
  constexpr unsigned kModifiers = 5;
  constexpr unsigned kAddend = 6;
  constexpr int64_t kNegate = 1;
  for (llvm::MachineInstr* mix :
       Code(function).Find({"V_FMA_MIX", "V_MAD_MIX"})) {
    const llvm::MachineOperand& addend = mix->getOperand(kAddend);
    llvm::MachineOperand& modifiers = mix->getOperand(kModifiers);
    if (addend.isImm() && addend.getImm() == 0 &&
        !mix->getFlag(llvm::MachineInstr::FmNsz)) {
      modifiers.setImm(modifiers.getImm() | kNegate);
    }
  }
}

// word-in-half-register: some patterns, such as the 64-bit byte swap, pass a
// word of a wider value through a 16-bit register. Only the optimizing passes
// happen to remove it.
void WidenCopiesOfWords(llvm::MachineFunction& function) {
  const Code code(function);
  llvm::MachineRegisterInfo& registers = code.registers();
  const auto copies_to = [&](const llvm::MachineInstr& copy, unsigned bits) {
    return copy.isCopy() && copy.getOperand(0).getReg().isVirtual() &&
           code.physical().getRegSizeInBits(copy.getOperand(0).getReg(),
                                            registers) == bits;
  };
  for (const llvm::MachineInstr* copy : code.Find({"COPY"})) {
    const unsigned part = copy->getOperand(1).getSubReg();
    if (part == 0 || code.physical().getSubRegIdxSize(part) != 32 ||
        !copies_to(*copy, 16)) {
      continue;
    }
    const llvm::Register word = copy->getOperand(0).getReg();
    const auto users = registers.use_nodbg_instructions(word);
    if (!users.empty() &&
        llvm::all_of(users, [&](const llvm::MachineInstr& user) {
          return copies_to(user, 32);
        })) {
      registers.setRegClass(
          word, registers.getRegClass(users.begin()->getOperand(0).getReg()));
    }
  }
}

// carry-from-uniform-half: in a sum or difference of more than 64 bits, the
// scalar unit leaves the carry of the uniform low part in SCC, and the vector
// unit looks for it in VCC (llvm/llvm-project 204502).
void CarryIntoVectorUnit(llvm::MachineFunction& function) {
  const Code code(function);
  const Names scalar = {"S_ADD_U32", "S_ADDC_U32", "S_SUB_U32", "S_SUBB_U32"};
  for (llvm::MachineInstr* high :
       code.Find({"V_ADDC_U32_e32", "V_SUBB_U32_e32", "V_SUBBREV_U32_e32"})) {
    llvm::MachineInstr* low = high->getPrevNode();
    while (low != nullptr && low->getDesc().implicit_defs().empty())
      low = low->getPrevNode();
    if (low == nullptr || !code.Is(*low, scalar)) continue;
    const bool is_wide = code.Has("+wavefrontsize64");
    low->clearRegisterDeads(code.Register("SCC"));
    llvm::BuildMI(*low->getParent(), std::next(low->getIterator()),
                  high->getDebugLoc(),
                  code.Opcode(is_wide ? "S_CSELECT_B64" : "S_CSELECT_B32"),
                  code.Register(is_wide ? "VCC" : "VCC_LO"))
        .addImm(-1)
        .addImm(0);
  }
}

// carry-of-idle-lanes: a uniform carry counts as set if any bit of its mask is,
// and logic on masks leaves the bits of idle lanes as they come.
void MaskUniformCarry(llvm::MachineFunction& function) {
  const Code code(function);
  constexpr unsigned kCarry = 4;
  for (llvm::MachineInstr* sum :
       code.Find({"S_ADD_CO_PSEUDO", "S_SUB_CO_PSEUDO"})) {
    llvm::MachineOperand& carry = sum->getOperand(kCarry);
    const llvm::MachineInstr* source = code.Definition(carry);
    while (source != nullptr && source->isCopy())
      source = code.Definition(source->getOperand(1));
    if (source == nullptr ||
        !code.Is(*source, {"S_AND", "S_OR", "S_XOR", "S_NOT", "S_NAND", "S_NOR",
                           "S_XNOR", "PHI"}))
      continue;
    const bool is_wide = code.Has("+wavefrontsize64");
    const llvm::Register masked =
        code.registers().cloneVirtualRegister(sum->getOperand(1).getReg());
    llvm::BuildMI(*sum->getParent(), *sum, sum->getDebugLoc(),
                  code.Opcode(is_wide ? "S_AND_B64" : "S_AND_B32"), masked)
        .add(carry)
        .addReg(code.Register(is_wide ? "EXEC" : "EXEC_LO"));
    carry.setReg(masked);
  }
}

// dpp-on-other-operand: a DPP move merges into its user, and then permutes the
// other operand. The hardware does that in reversed subtractions and shifts, of
// which those of 64 bits have no DPP at all; LLVM does it by swapping the
// operands to fold a scalar (llvm/llvm-project 216835, 222216, 218393).
void KeepDppMoves(llvm::MachineFunction& function) {
  const Code code(function);
  constexpr unsigned kSource = 2;
  for (llvm::MachineInstr* move :
       code.Find({"V_MOV_B32_dpp", "V_MOV_B64_dpp", "V_MOV_B64_DPP"})) {
    if (FeedsReversedOperation(code, move->getOperand(0).getReg()) ||
        (IsScalar(code, move->getOperand(kSource)) &&
         code.Has("+gfx11-insts"))) {
      code.Shield(*move);
    }
  }
}

// sign-of-sdwa-operand: a signed field of a register becomes an SDWA operand
// that is extended to 32 bits. That is wrong for a 16-bit shift, whose upper
// half is zero on gfx9, and has no effect on a float (llvm/llvm-project
// 218512).
void KeepSignExtensions(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* field :
       code.Find({"V_ASHRREV_I16", "V_ASHRREV_I32", "V_BFE_I32"})) {
    const bool is_short = code.Is(*field, {"V_ASHRREV_I16"});
    const auto misreads = [&](const llvm::MachineInstr& user) {
      if (!code.Is(user, {"V_"})) return false;
      const llvm::StringRef type = code.SourceType(user);
      if (type.starts_with("F")) return true;
      return is_short && !type.ends_with("16");
    };
    if (llvm::any_of(code.registers().use_nodbg_instructions(
                         field->getOperand(0).getReg()),
                     misreads)) {
      code.Shield(*field);
    }
  }
}

// frame-index-clobbers-condition: the address of a stack object is computed
// right before the instruction that has it as an operand, which destroys SCC if
// that is its last reader (llvm/llvm-project 223789). Before a move, LLVM sees
// that SCC is alive.
void MoveFrameIndicesAside(llvm::MachineFunction& function) {
  if (!function.getFrameInfo().hasStackObjects()) return;
  const Code code(function);
  for (llvm::MachineInstr* reader :
       code.Find({"S_CSELECT_B32", "S_ADDC_U32", "S_SUBB_U32"})) {
    for (llvm::MachineOperand& operand : reader->explicit_uses()) {
      if (operand.isFI()) code.MoveAside(operand, code.Opcode("S_MOV_B32"));
    }
  }
}

// two-tests-of-one-bit: the comparison of a masked bit takes its result from
// the `and`, which the opposite comparison then turns into its own test.
void KeepTestsOfBit(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* mask : code.Find({"S_AND_B32", "S_AND_B64"})) {
    const llvm::Register bit = mask->getOperand(0).getReg();
    if (!bit.isVirtual()) continue;
    const llvm::MachineInstr* first = nullptr;
    const auto differs = [&](const llvm::MachineInstr& user) {
      if (!code.Is(user, {"S_CMP_"})) return false;
      if (first == nullptr) first = &user;
      return !user.isIdenticalTo(*first);
    };
    const auto may_be_one_bit = [&](const llvm::MachineOperand& operand) {
      const llvm::MachineInstr* move = code.Definition(operand);
      const llvm::MachineOperand& value =
          move != nullptr && move->isMoveImmediate() ? move->getOperand(1)
                                                     : operand;
      return value.isImm() && (llvm::isPowerOf2_64(value.getImm()) ||
                               value.getImm() == INT32_MIN);
    };
    if (llvm::any_of(mask->explicit_uses(), may_be_one_bit) &&
        llvm::any_of(code.registers().use_nodbg_instructions(bit), differs))
      code.Shield(*mask);
  }
}

// or-with-ones: x | -1 is folded to x, where the -1 shows only after selection,
// as in a half of 64 bits (llvm/llvm-project 189655).
void FoldOrWithOnes(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* either : code.Find({"V_OR_B32_e", "S_OR_B32"})) {
    if (KnownWord(code, either->getOperand(1)) != ~0U &&
        KnownWord(code, either->getOperand(2)) != ~0U) {
      continue;
    }
    either->getOperand(1).ChangeToImmediate(-1);
    if (code.Is(*either, {"S_"})) {
      // It may have to set SCC.
      either->getOperand(2).ChangeToImmediate(-1);
    } else {
      either->removeOperand(2);
      either->setDesc(code.Opcode("V_MOV_B32_e32"));
    }
  }
}

// absolute-difference: a uniform |x - y| that has to move to the vector unit
// keeps y in a scalar register, which the short subtraction cannot read.
void LegalizeAbsoluteDifferences(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* difference : code.Find({"V_SUB_U32_e32"})) {
    llvm::MachineOperand& subtrahend = difference->getOperand(2);
    if (code.ClassOf(subtrahend).starts_with("S")) {
      code.MoveAside(subtrahend, code.Copy());
    }
  }
}

// packed-bfloat-constant: gfx1250 has an inline bfloat in the upper half of the
// operand, and LLVM selects the lower (llvm/llvm-project 209861).
void MoveBfloatConstantsAside(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* packed : code.Find({"V_PK_"})) {
    if (code.SourceType(*packed) != "BF16") continue;
    // Each source follows its modifiers.
    const unsigned sources = code.Is(*packed, {"V_PK_FMA"}) ? 3 : 2;
    for (unsigned i = 1; i <= sources; ++i) {
      llvm::MachineOperand& source = packed->getOperand(2 * i);
      if (source.isImm() && source.getImm() != 0)
        code.MoveAside(source, code.Opcode("V_MOV_B32_e32"));
    }
  }
}

// wait-after-write-back: a release writes the cache back, and the wait for that
// is dropped if nothing else is outstanding (llvm/llvm-project 178316).
void KeepWaitAfterWriteBack(llvm::MachineFunction& function) {
  const Code code(function);
  for (llvm::MachineInstr* write_back : code.Find({"BUFFER_WBL2"})) {
    llvm::MachineInstr* wait = write_back->getNextNode();
    if (wait != nullptr && code.Is(*wait, {"S_WAITCNT_soft"}))
      wait->setDesc(code.Opcode("S_WAITCNT"));
  }
}

// word-in-half-of-pair: a uniform 16-bit value that moves to the vector unit
// gets a whole register, which a pair then takes for its half, and later loses.
void NarrowHalvesOfPairs(llvm::MachineFunction& function) {
  const Code code(function);
  const llvm::TargetRegisterInfo& physical = code.physical();
  for (llvm::MachineInstr* pair : code.Find({"REG_SEQUENCE"})) {
    for (unsigned i = 1; i < pair->getNumOperands(); i += 2) {
      llvm::MachineOperand& half = pair->getOperand(i);
      if (physical.getSubRegIdxSize(pair->getOperand(i + 1).getImm()) == 16 &&
          half.getSubReg() == 0 && code.ClassOf(half) == "VGPR_32") {
        half.setSubReg(code.Part("lo16"));
      }
    }
  }
}

}  // namespace kiln::amdgpu
