#include "targets/amdgpu/errata/errata.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "targets/amdgpu/errata/control.h"
#include "targets/amdgpu/errata/division.h"
#include "targets/amdgpu/errata/floats.h"
#include "targets/amdgpu/errata/integers.h"
#include "targets/amdgpu/errata/linkage.h"
#include "targets/amdgpu/errata/machine.h"
#include "targets/amdgpu/errata/registers.h"
#include "targets/amdgpu/errata/signatures.h"

namespace kiln::amdgpu {

void ListErrata(const llvm::TargetMachine& machine, bool relocatable,
                Errata& errata) {
  const auto has = [&](llvm::StringRef features) {
    return machine.getMCSubtargetInfo()->checkFeatures(features);
  };

  errata.Add(kBeforeOptimizer, [relocatable](llvm::Module& module) {
    ExportKernels(module, relocatable);
  });
  errata.Add(kBeforeOptimizer, DropForeignConventions);
  errata.Add(kBeforeOptimizer, KeepWaveSum);
  errata.Add(kBeforeOptimizer, KeepPowerCall);
  errata.Add(kBeforeOptimizer, HideLegacyFactors);

  errata.Add(kBeforeCodegen, DefineFrameAddresses);
  errata.Add(kBeforeCodegen, PassElementsAsWords);
  if (!has("+architected-flat-scratch"))
    errata.Add(kBeforeCodegen, PassAllArgumentsInLanes);
  errata.Add(kBeforeCodegen, [&, relocatable](llvm::Module& module) {
    PassDivergentArgumentsInLanes(module, machine, relocatable,
                                  errata.diagnostics());
  });
  if (relocatable) {
    errata.Add(kBeforeCodegen, [&](llvm::Module& module) {
      AgreeOnRegisters(module, *machine.getMCSubtargetInfo(),
                       errata.diagnostics());
    });
  }
  errata.Add(kBeforeCodegen, SplitOddConversion);
  errata.Add(kBeforeCodegen, TrapAtAtomicOnConstant);
  errata.Add(kBeforeCodegen, HideZeroOfShortAtomic);
  if (has("+gfx10-3-insts")) {
    errata.Add(kBeforeCodegen, [is_gfx12 = has("+gfx12-insts")](
                                   llvm::Instruction& instruction) {
      LoopSaturatingAtomic(instruction, /*shared_has_it=*/is_gfx12);
    });
  }
  if (has("+priv-enabled-trap2-nop-bug"))
    errata.Add(kBeforeCodegen, MarkEndAfterTrap);

  constexpr Before kBeforeDivisionsAreExpanded{"amdgpu-codegenprepare"};
  errata.Add(kBeforeDivisionsAreExpanded, KeepDivisionOutOfFloat);
  errata.Add(kBeforeDivisionsAreExpanded, NegateForMinusOne);

  errata.Add(After("amdgpu-late-codegenprepare"), RepackOddElements);

  // From this pass to instruction selection, only control flow changes. All
  // levels have it, and few analyses are alive before it.
  constexpr Before kBeforeSelection{"structurizecfg"};
  errata.Add(kBeforeSelection, HideRangeOfDivision);
  errata.Add(kBeforeSelection, HideMasksOfProduct);
  errata.Add(kBeforeSelection, HideSumFromCarry);
  errata.Add(kBeforeSelection, HideSignBytes);
  errata.Add(kBeforeSelection, MendBitFieldExtract);
  errata.Add(kBeforeSelection, DefineCountOfZero);
  errata.Add(kBeforeSelection, HideLeadingZeros);
  errata.Add(kBeforeSelection, LoadThreeWordsAsConstant);
  if (has("+dot7-insts")) errata.Add(kBeforeSelection, HideFalseDotProduct);
  if (has("+bitop3-insts")) errata.Add(kBeforeSelection, HideSharedLogic);
  errata.Add(kBeforeSelection, HideComparedConstant);
  errata.Add(kBeforeSelection, HideMedian);
  errata.Add(kBeforeSelection, HideZeroOfDifference);
  errata.Add(kBeforeSelection, HideMinusZeroOfPair);
  errata.Add(kBeforeSelection, HideForeignSign);
  errata.Add(kBeforeSelection, HideVariantOfOperand);
  errata.Add(kBeforeSelection, ReplaceArithmeticFence);
  errata.Add(kBeforeSelection, [flushes = machine.getTargetCPU() == "gfx90a"](
                                   llvm::Instruction& instruction) {
    HideSumOfHalves(instruction, flushes);
  });
  errata.Add(kBeforeSelection, [&](llvm::Instruction& instruction) {
    PinIncomingValues(instruction, machine);
  });

  constexpr Before kAfterSelection{"si-fix-sgpr-copies"};
  errata.Add(kAfterSelection, CopyHiddenValues);
  errata.Add(kAfterSelection, AddMinusZeroToMixedProducts);
  errata.Add(kAfterSelection, MaskUniformCarry);
  if (has("+true16")) errata.Add(kAfterSelection, WidenCopiesOfWords);

  // What was uniform may have moved to the vector unit by now.
  constexpr Before kAfterChoiceOfUnits{"finalize-isel"};
  errata.Add(kAfterChoiceOfUnits, CarryIntoVectorUnit);
  errata.Add(kAfterChoiceOfUnits, LegalizeAbsoluteDifferences);
  if (has("+true16")) errata.Add(kAfterChoiceOfUnits, NarrowHalvesOfPairs);

  errata.Add(Before{"si-fold-operands"}, FoldOrWithOnes);
  errata.Add(Before{"peephole-opt"}, KeepTestsOfBit);
  errata.Add(Before{"gcn-dpp-combine"}, KeepDppMoves);
  if (has("+sdwa")) errata.Add(Before{"si-peephole-sdwa"}, KeepSignExtensions);

  constexpr Before kAfterFolding{"amdgpu-prepare-agpr-alloc"};
  errata.Add(kAfterFolding, MoveFrameIndicesAside);
  if (has("+gfx1250-insts"))
    errata.Add(kAfterFolding, MoveBfloatConstantsAside);

  if (has("+gfx90a-insts"))
    errata.Add(Before{"si-insert-waitcnts"}, KeepWaitAfterWriteBack);
}

}  // namespace kiln::amdgpu
