// sign-of-nan: fneg and fabs change nothing but the sign, also of a NaN. PTX's
// neg and abs may give any NaN. This works on the selected instructions, since
// LLVM makes those two of other operations too, such as copysign.

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "targets/nvptx/errata/list.h"

namespace kiln::nvptx::errata {
namespace {

using llvm::MachineInstr;
using llvm::StringRef;

struct Format {
  // As the names of instructions have it, in either case.
  StringRef name;
  unsigned bits;
  uint64_t signs;
};

// A name comes before those that are a part of it.
constexpr Format kFormats[] = {{"bf16x2", 32, 0x8000'8000},
                               {"f16x2", 32, 0x8000'8000},
                               {"bf16", 16, 0x8000},
                               {"f16", 16, 0x8000},
                               {"f32x2", 64, 0x8000'0000'8000'0000},
                               {"32", 32, 0x8000'0000},
                               {"64", 64, 0x8000'0000'0000'0000}};

// What the instruction of that name takes its operands for. Registers have no
// types, so a NaN of one format may be read as a number of another.
const Format* FormatOf(StringRef name) {
  if (name.consume_front("CVT_")) name = name.split('_').second;
  if (name.ends_with("_F")) name = "f32";
  if (name.ends_with("_D")) name = "f64";
  for (const Format& format : kFormats) {
    if (name.contains_insensitive(format.name)) return &format;
  }
  return nullptr;
}

// The starts of instructions' names.
constexpr StringRef kSignChanges[] = {"FNEG", "FABS"};
// These treat all NaNs alike, and may give any.
constexpr StringRef kArithmetic[] = {
    "FADD",         "FSUB",         "FMUL",           "FMA",
    "FMIN",         "FDIV",         "FRCP",           "FSQRT",
    "MIN_f",        "MIN_bf",       "MIN_NAN",        "MAX_f",
    "MAX_bf",       "MAX_NAN",      "SETP_f",         "SETP_bf",
    "DIV_APPROX",   "RCP_APPROX",   "RSQRT_APPROX",   "EX2_APPROX",
    "LG2_APPROX",   "SIN_APPROX",   "COS_APPROX",     "TANH_APPROX",
    "INT_NVVM_ADD", "INT_NVVM_SUB", "INT_NVVM_MUL_R", "INT_NVVM_FM",
    "INT_NVVM_DIV", "INT_NVVM_RCP", "INT_NVVM_SQRT"};

StringRef NameOf(const MachineInstr& instruction) {
  return instruction.getMF()->getSubtarget().getInstrInfo()->getName(
      instruction.getOpcode());
}

bool Is(const MachineInstr& instruction, llvm::ArrayRef<StringRef> starts) {
  const StringRef name = NameOf(instruction);
  return llvm::any_of(starts,
                      [&](StringRef start) { return name.starts_with(start); });
}

bool IsArithmetic(const MachineInstr& instruction) {
  StringRef name = NameOf(instruction);
  if (!name.consume_front("CVT_")) return Is(instruction, kArithmetic);
  const StringRef source = name.split('_').second;
  return source.starts_with("f") || source.starts_with("bf");
}

// Whether the result may get to something that tells one NaN from another.
bool ShowsBits(const MachineInstr& change) {
  constexpr size_t kMostVisited = 256;
  const llvm::MachineRegisterInfo& registers = change.getMF()->getRegInfo();
  const Format* format = FormatOf(NameOf(change));
  llvm::SmallSetVector<const MachineInstr*, 8> holders;
  holders.insert(&change);
  for (size_t i = 0; i < holders.size(); ++i) {
    if (i == kMostVisited) return true;
    for (const MachineInstr& user :
         registers.use_nodbg_instructions(holders[i]->getOperand(0).getReg())) {
      const bool is_alike = FormatOf(NameOf(user)) == format;
      if (user.isPHI() || user.isCopy() || Is(user, {"SELP_"}) ||
          (is_alike && Is(user, kSignChanges))) {
        holders.insert(&user);
      } else if (!is_alike || !IsArithmetic(user)) {
        return true;
      }
    }
  }
  return false;
}

// The negation of a NaN that may be any is one that may be any.
bool NegatesUnknownNan(const MachineInstr& change) {
  const llvm::MachineRegisterInfo& registers = change.getMF()->getRegInfo();
  const llvm::Register operand = change.getOperand(1).getReg();
  const MachineInstr* source = registers.getVRegDef(operand);
  return Is(change, {"FNEG"}) && source != nullptr && IsArithmetic(*source) &&
         FormatOf(NameOf(*source)) == FormatOf(NameOf(change)) &&
         !Is(*source, {"CVT_"}) && registers.hasOneNonDBGUse(operand);
}

void MakeBitwise(MachineInstr& change) {
  const Format& format = *FormatOf(NameOf(change));
  const bool negates = Is(change, {"FNEG"});
  const std::string name =
      (negates ? "XOR_b" : "AND_b") + std::to_string(format.bits) + "ri";
  const llvm::TargetInstrInfo& info =
      *change.getMF()->getSubtarget().getInstrInfo();
  unsigned opcode = 0;
  while (info.getName(opcode) != name) ++opcode;
  BuildMI(*change.getParent(), change, change.getDebugLoc(), info.get(opcode))
      .add(change.getOperand(0))
      .add(change.getOperand(1))
      .addImm(llvm::SignExtend64(negates ? format.signs : ~format.signs,
                                 format.bits));
  change.eraseFromParent();
}

}  // namespace

void KeepBitsOfNans(llvm::MachineFunction& function) {
  llvm::SmallVector<MachineInstr*> shown;
  for (llvm::MachineBasicBlock& block : function) {
    for (MachineInstr& each : block) {
      if (Is(each, kSignChanges) && !each.getFlag(MachineInstr::FmNoNans) &&
          each.getOperand(1).isReg() && !NegatesUnknownNan(each) &&
          ShowsBits(each))
        shown.push_back(&each);
    }
  }
  for (MachineInstr* change : shown) MakeBitwise(*change);
}

}  // namespace kiln::nvptx::errata
