#include "core/rewriting.h"
#include "core/text.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Target/TargetMachine.h"
#include "targets/nvptx/errata/list.h"

namespace kiln::nvptx::errata {
namespace {

using llvm::Instruction;
using llvm::Value;

// guarded-shift (LLVM 201165): PTX clamps an amount of 32 bits, so a test of
// the amount is dropped, also where it has more bits. A mask keeps the test.
void MaskWideAmount(Instruction& shift) {
  if (!shift.isShift()) return;
  Value* amount = shift.getOperand(1);
  Value* wide = amount;
  while (auto* cut = llvm::dyn_cast<llvm::TruncInst>(wide))
    wide = cut->getOperand(0);
  if (wide->getType()->getScalarSizeInBits() <= 32 ||
      llvm::isa<llvm::Constant>(wide))
    return;
  const bool may_be_guarded =
      llvm::any_of(wide->users(), llvm::IsaPred<llvm::ICmpInst>) ||
      llvm::any_of(shift.users(), llvm::IsaPred<llvm::SelectInst>);
  if (!may_be_guarded || llvm::computeKnownBits(wide, shift.getDataLayout())
                                 .countMaxActiveBits() <= 32)
    return;
  const uint64_t mask =
      llvm::PowerOf2Ceil(shift.getType()->getScalarSizeInBits()) - 1;
  shift.setOperand(1, llvm::IRBuilder<>(&shift).CreateAnd(amount, mask));
}

// wide-shift: the words of a shift of up to 128 bits are shifted by the whole
// amount, which PTX clamps, but which LLVM's folds take to be below 64.
void ShiftWordByWord(Instruction& shift) {
  const unsigned width = shift.getType()->getScalarSizeInBits();
  if (!shift.isShift() || width <= 64 || width > 128 ||
      llvm::isa<llvm::Constant>(shift.getOperand(1)))
    return;
  llvm::IRBuilder<> b(&shift);
  llvm::Type* pair = shift.getType()->getWithNewBitWidth(128);
  llvm::Type* word = pair->getWithNewBitWidth(64);
  const bool is_signed = shift.getOpcode() == Instruction::AShr;
  const bool is_left = shift.getOpcode() == Instruction::Shl;
  Value* value = b.CreateIntCast(shift.getOperand(0), pair, is_signed);
  Value* low = b.CreateTrunc(value, word);
  Value* high = b.CreateTrunc(b.CreateLShr(value, 64), word);
  Value* whole_amount = b.CreateTrunc(shift.getOperand(1), word);
  Value* amount = b.CreateAnd(whole_amount, 63);
  Value* is_far = b.CreateIsNotNull(b.CreateAnd(whole_amount, 64));

  // Bits leave the first word for the second.
  Value* moved =
      b.CreateBinOp(llvm::cast<llvm::BinaryOperator>(shift).getOpcode(),
                    is_left ? low : high, amount);
  Value* filler =
      is_signed ? b.CreateAShr(high, 63) : llvm::Constant::getNullValue(word);
  Value* first = b.CreateSelect(is_far, filler, moved);
  Value* second = b.CreateSelect(
      is_far, moved,
      b.CreateIntrinsic(word,
                        is_left ? llvm::Intrinsic::fshl : llvm::Intrinsic::fshr,
                        {high, low, amount}));
  if (!is_left) std::swap(first, second);
  Replace(shift,
          b.CreateTrunc(b.CreateOr(b.CreateShl(b.CreateZExt(second, pair), 64),
                                   b.CreateZExt(first, pair)),
                        shift.getType()));
}

// shift-into-sign (LLVM 200924): the extension of a `shl nsw` becomes a
// widening multiplication, whose factor is negative if the shift reaches the
// sign.
void DropSignedWrapFlag(Instruction& shift) {
  if (shift.getOpcode() == Instruction::Shl && shift.hasNoSignedWrap() &&
      llvm::computeKnownBits(shift.getOperand(1), shift.getDataLayout())
          .getMaxValue()
          .uge(shift.getType()->getScalarSizeInBits() - 1))
    shift.setHasNoSignedWrap(false);
}

// i1-to-bfloat (LLVM 188118): a signed i1 is converted as if it were unsigned.
void ConvertSignedBit(Instruction& conversion) {
  if (llvm::isa<llvm::SIToFPInst>(conversion) &&
      conversion.getOperand(0)->getType()->isIntOrIntVectorTy(1) &&
      conversion.getType()->getScalarType()->isBFloatTy()) {
    llvm::Type* type = conversion.getType();
    Replace(conversion, llvm::IRBuilder<>(&conversion)
                            .CreateSelect(conversion.getOperand(0),
                                          llvm::ConstantFP::get(type, -1),
                                          llvm::ConstantFP::getZero(type)));
  }
}

// Applies `change` to a scalar, or to each element of a vector.
Value* MapElements(llvm::IRBuilder<>& b, Value* x,
                   llvm::function_ref<Value*(Value*)> change) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(x->getType());
  if (vector == nullptr) return change(x);
  Value* result = llvm::PoisonValue::get(x->getType());
  for (uint64_t i = 0; i < vector->getNumElements(); ++i)
    result =
        b.CreateInsertElement(result, change(b.CreateExtractElement(x, i)), i);
  return result;
}

// Gives the target's own setter of what is legal.
struct Lowering : llvm::TargetLowering {
  static constexpr auto kSetAction = static_cast<void (TargetLoweringBase::*)(
      unsigned, llvm::MVT, LegalizeAction)>(&Lowering::setOperationAction);
};

// All functions have the same, and it lasts for one job.
llvm::TargetLowering& LoweringOf(const llvm::Module& module,
                                 const llvm::TargetMachine& machine) {
  return const_cast<llvm::TargetLowering&>(
      *machine.getSubtargetImpl(*module.begin())->getTargetLowering());
}

// sign-of-nan: before sm_80, fabs of a bfloat goes through a float, which makes
// a signalling NaN quiet. See also signs.cc.
void MaskSignOfBfloat(const llvm::Module& module,
                      const llvm::TargetMachine& machine) {
  if (module.empty()) return;
  llvm::TargetLowering& lowering = LoweringOf(module, machine);
  if (!lowering.isOperationLegal(llvm::ISD::FABS, llvm::MVT::bf16)) {
    (lowering.*Lowering::kSetAction)(llvm::ISD::FABS, llvm::MVT::bf16,
                                     Lowering::Expand);
  }
}

// pair-of-words: from sm_100 two words share a register. Some operations on
// that pair count as legal, and no instruction is selected for them.
void ExpandForPairs(const llvm::Module& module,
                    const llvm::TargetMachine& machine) {
  if (module.empty()) return;
  llvm::TargetLowering& lowering = LoweringOf(module, machine);
  for (const llvm::MVT pair : {llvm::MVT::v2i32, llvm::MVT::v2f32}) {
    for (const unsigned operation :
         {llvm::ISD::BSWAP, llvm::ISD::SCALAR_TO_VECTOR})
      (lowering.*Lowering::kSetAction)(operation, pair, Lowering::Expand);
  }
}

// absolute-of-minimum (LLVM 183851): PTX leaves `abs` of the minimum undefined,
// and LLVM uses it also where the IR does not. It would recognize the shift.
void TakeAbsoluteBySign(Instruction& instruction) {
  namespace pattern = llvm::PatternMatch;
  Value* x = nullptr;
  const unsigned width = instruction.getType()->getScalarSizeInBits();
  if (!match(&instruction, pattern::m_Intrinsic<llvm::Intrinsic::abs>(
                               pattern::m_Value(x), pattern::m_Zero())) ||
      (width != 16 && width != 32 && width != 64) ||
      llvm::ComputeNumSignBits(x, instruction.getDataLayout()) > 1)
    return;
  llvm::IRBuilder<> b(&instruction);
  llvm::Type* scalar = x->getType()->getScalarType();
  llvm::InlineAsm* shift = llvm::InlineAsm::get(
      llvm::FunctionType::get(scalar, {scalar}, false),
      Format("shr.s{0} $0, $1, {1};", width, width - 1),
      Format("={0},{0}", "?hr?l"[width / 16]), /*hasSideEffects=*/false);
  Value* sign = MapElements(
      b, x, [&](Value* element) { return b.CreateCall(shift, element); });
  Replace(instruction, b.CreateSub(b.CreateXor(x, sign), sign));
}

// mixed-denormal-mode (LLVM 222484): `.ftz` is chosen by what results may do,
// and also decides what operands must do.
void FlushAsOperandsDo(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::DenormalMode mode =
        function.getDenormalMode(llvm::APFloat::IEEEsingle());
    if (mode.Input == mode.Output) continue;
    function.addFnAttr("denormal-fp-math-f32",
                       llvm::DenormalMode(mode.Input, mode.Input).str());
  }
}

// needless-ftz (LLVM 211128, 219089, 222484): where floats are flushed, `.ftz`
// also goes on halves, on a change of the sign, and on a comparison of bfloats,
// for which PTX does not have it. That flag is the last operand.
void FlushFloatsOnly(llvm::MachineFunction& function) {
  const auto keeps = [&](const llvm::fltSemantics& format) {
    return function.getDenormalMode(format) == llvm::DenormalMode::getIEEE();
  };
  if (keeps(llvm::APFloat::IEEEsingle())) return;
  const bool keeps_halves = keeps(llvm::APFloat::IEEEhalf());
  const llvm::TargetInstrInfo& info = *function.getSubtarget().getInstrInfo();
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      const llvm::StringRef name = info.getName(instruction.getOpcode());
      const auto is = [&](std::initializer_list<llvm::StringRef> prefixes) {
        return llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
          return name.starts_with(prefix);
        });
      };
      if (!is({"FNEG", "FABS", "SETP_bf16"}) &&
          !(keeps_halves && name.contains_insensitive("f16") &&
            is({"FADD", "FSUB", "FMUL", "FMA", "MIN_", "MAX_", "SETP_"})))
        continue;
      llvm::MachineOperand& flag = *(instruction.operands_end() - 1);
      if (flag.isImm() && flag.getImm() == -1) flag.setImm(0);
    }
  }
}

// product-of-24-bits: libdevice's says that it does not overflow, so a widened
// result keeps all 48 bits.
void Multiply24Bits(llvm::Module& module) {
  llvm::Function* declared = module.getFunction("__nv_mul24");
  if (declared == nullptr || !declared->isDeclaration()) return;
  llvm::Function* instruction = llvm::Intrinsic::getOrInsertDeclaration(
      &module, llvm::Intrinsic::nvvm_mul24_i);
  for (llvm::User* user : llvm::make_early_inc_range(declared->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call != nullptr && call->getCalledFunction() == declared &&
        call->getFunctionType() == instruction->getFunctionType())
      call->setCalledFunction(instruction);
  }
}

}  // namespace

void ListForArithmetic(Errata& errata, const llvm::TargetMachine& machine) {
  errata.Add(kBeforeOptimizer, Multiply24Bits);
  errata.Add(kBeforeSelection, ShiftWordByWord);
  errata.Add(kBeforeSelection, MaskWideAmount);
  errata.Add(kBeforeSelection, DropSignedWrapFlag);
  errata.Add(kBeforeSelection, ConvertSignedBit);
  errata.Add({"finalize-isel"}, FlushFloatsOnly);
  errata.Add({"finalize-isel"}, KeepBitsOfNans);
  errata.Add(kBeforeSelection, TakeAbsoluteBySign);
  errata.Add(kBeforeCodegen,
             [&](llvm::Module& module) { ExpandForPairs(module, machine); });
  errata.Add(kBeforeCodegen,
             [&](llvm::Module& module) { MaskSignOfBfloat(module, machine); });
  errata.Add(kBeforeOptimizer, FlushAsOperandsDo);
}

}  // namespace kiln::nvptx::errata
