#include "inputs/mlir/lower.h"

#include <array>
#include <utility>

#include "core/status_macros.h"
#include "core/text.h"
#include "inputs/mlir/errata/arithmetic.h"
#include "inputs/mlir/errata/reductions.h"
#include "inputs/mlir/errata/shared_memory.h"
#include "inputs/mlir/errata/small_floats.h"
#include "inputs/mlir/errata/subgroups.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Passes.h"

namespace kiln::mlir_input {
namespace {

namespace vector = mlir::vector;
using mlir::Operation;
using mlir::RewritePatternSet;

// Setting a pass up costs more than running it on a kernel, so a module gets
// only those that it has work for.
bool Uses(Operation* module, llvm::StringRef prefix) {
  return module
      ->walk([&](Operation* operation) {
        return operation->getName().getStringRef().starts_with(prefix)
                   ? mlir::WalkResult::interrupt()
                   : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

// An operation that cannot be translated to LLVM IR, if possible not a cast.
Operation* FindUnconverted(Operation* module, const Vendor& vendor) {
  Operation* found = nullptr;
  module->walk([&](Operation* operation) {
    const std::string_view dialect = operation->getName().getDialectNamespace();
    if (operation == module || dialect == "llvm" ||
        dialect == vendor.dialects.front()) {
      return;
    }
    if (found == nullptr ||
        (found->getName().getDialectNamespace() == "builtin" &&
         dialect != "builtin")) {
      found = operation;
    }
  });
  return found;
}

void Rewrite(Operation* module,
             llvm::function_ref<void(RewritePatternSet&)> populate) {
  RewritePatternSet patterns(module->getContext());
  populate(patterns);
  // What is left over is reported after the conversion.
  static_cast<void>(mlir::applyPatternsGreedily(module, std::move(patterns)));
}

bool Run(Operation* module,
         llvm::function_ref<void(mlir::OpPassManager&)> populate) {
  mlir::PassManager passes(module->getName());
  // The result is verified once, at the end.
  passes.enableVerifier(false);
  populate(passes);
  return passes.run(module).succeeded();
}

// The vendors' conversions would do this too, but after the errata.
bool ExpandAllReductions(Operation* module) {
  if (!Uses(module, "gpu.all_reduce")) return true;
  module->getContext()->getOrLoadDialect("cf");
  module->getContext()->getOrLoadDialect("memref");
  const bool succeeded = Run(module, [](mlir::OpPassManager& passes) {
    passes.addPass(mlir::createSCFToControlFlowPass());
  });
  if (!succeeded) return false;
  ExpandAllReductionsWithoutRaces(
      module, [&] { Rewrite(module, mlir::populateGpuAllReducePatterns); });
  return true;
}

// To operations on one dimension. convert-vector-to-llvm would go on to convert
// them, without knowing the GPU's address spaces.
void PopulateVectorPatterns(RewritePatternSet& patterns) {
  vector::populateVectorToVectorCanonicalizationPatterns(patterns);
  vector::populateVectorBitCastLoweringPatterns(patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  vector::populateVectorContractLoweringPatterns(
      patterns, vector::VectorContractLowering::Dot);
  vector::populateVectorGatherLoweringPatterns(patterns);
  vector::populateVectorInsertExtractStridedSliceTransforms(patterns);
  vector::populateVectorInterleaveLoweringPatterns(patterns);
  vector::populateVectorMaskMaterializationPatterns(
      patterns, /*force32BitVectorIndices=*/true);
  vector::populateVectorMaskOpLoweringPatterns(patterns);
  vector::populateVectorRankReducingFMAPattern(patterns);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorShapeCastLoweringPatterns(patterns);
  vector::populateVectorStepLoweringPatterns(patterns);
  vector::populateVectorTransferLoweringPatterns(patterns,
                                                 /*maxTransferRank=*/1);
  vector::populateVectorTransposeLoweringPatterns(
      patterns, vector::VectorTransposeLowering::EltWise);
  vector::populateVectorFromElementsUnrollPatterns(patterns);
  vector::populateVectorToElementsUnrollPatterns(patterns);
}

bool ExpandVectors(Operation* module) {
  if (!Uses(module, "vector.")) return true;
  if (Uses(module, "vector.mask") || Uses(module, "vector.multi_reduction")) {
    Rewrite(module, [](RewritePatternSet& patterns) {
      vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
      vector::populateVectorMultiReductionLoweringPatterns(
          patterns, vector::VectorMultiReductionLowering::InnerReduction);
    });
  }
  const bool succeeded = Run(module, [](mlir::OpPassManager& passes) {
    // Loops would keep the vectors on the stack.
    passes.addPass(mlir::createConvertVectorToSCFPass(
        mlir::VectorTransferToSCFOptions().enableFullUnroll()));
  });
  if (succeeded) Rewrite(module, PopulateVectorPatterns);
  return succeeded;
}

bool HasMathOnBf16(Operation* module) {
  bool found = false;
  module->walk([&](Operation* operation) {
    found |= operation->getName().getDialectNamespace() == "math" &&
             mlir::getElementTypeOrSelf(operation->getOperand(0)).isBF16();
  });
  return found;
}

// To unstructured control flow, and the operations that the vendors convert.
bool Simplify(Operation* module) {
  const bool succeeded = Run(module, [&](mlir::OpPassManager& passes) {
    if (Uses(module, "complex."))
      passes.addPass(mlir::createConvertComplexToStandardPass());
    if (Uses(module, "arith.ceildiv") || Uses(module, "arith.floordiv"))
      passes.addPass(mlir::arith::createArithExpandOpsPass());
    if (HasMathOnBf16(module))
      passes.addPass(mlir::math::createMathExtendToSupportedTypes({{"f16"}}));
    passes.addPass(mlir::memref::createExpandStridedMetadataPass());
    passes.addPass(mlir::createLowerAffinePass());
    passes.addPass(mlir::createSCFToControlFlowPass());
    passes.addPass(mlir::createCanonicalizerPass());
    passes.addPass(mlir::createCSEPass());
  });
  // The canonicalizer makes these, of any rank.
  if (succeeded && Uses(module, "vector.from_elements")) {
    Rewrite(module, [](RewritePatternSet& patterns) {
      vector::populateVectorFromElementsUnrollPatterns(patterns);
    });
  }
  return succeeded;
}

bool Convert(Operation* module, const Vendor& vendor, const Job& job,
             unsigned wave_size) {
  module->getContext()->getOrLoadDialect("arith");
  if (vendor.prepare != nullptr && !vendor.prepare(module, job)) return false;
  GeneralizeAtomicUpdates(module);
  ExpandIntegerPowers(module);
  if (Uses(module, "gpu.subgroup_id"))
    Rewrite(module, mlir::populateGpuSubgroupIdPatterns);
  const ShuffleFaults faults = vendor.shuffle_faults == nullptr
                                   ? ShuffleFaults()
                                   : vendor.shuffle_faults(job, wave_size);
  const bool is_expanded =
      CheckAtomicBodies(module) && RequireUniformAllReductions(module) &&
      ExpandSubgroupReductions(module, vendor, wave_size) &&
      ExpandMissingOperations(module, vendor, wave_size) &&
      ExpandAllReductions(module) && MendShuffles(module, vendor, faults) &&
      ExpandVectors(module);
  if (!is_expanded) return false;
  ExpandSmallFloats(module);
  const bool succeeded =
      Simplify(module) && Run(module, [&](mlir::OpPassManager& passes) {
        vendor.add_conversion(passes, job);
        // For what the device library does not have, such as math.ctlz.
        if (Uses(module, "math."))
          passes.addPass(mlir::createConvertMathToLLVMPass());
        passes.addPass(mlir::createCanonicalizerPass());
        passes.addPass(mlir::createCSEPass());
        passes.addPass(mlir::createReconcileUnrealizedCastsPass());
      });
  if (succeeded) ExchangeFloatsAsIntegers(module);
  return succeeded;
}

}  // namespace

bool DependsOnWaveSize(Operation* module) {
  return llvm::any_of(std::array{"gpu.subgroup_", "gpu.num_subgroups",
                                 "gpu.shuffle", "gpu.rotate"},
                      [&](const char* prefix) { return Uses(module, prefix); });
}

absl::Status Lower(Operation* module, const Vendor& vendor, const Job& job,
                   unsigned wave_size, Reporter& reporter) {
  if (FindUnconverted(module, vendor) != nullptr) {
    KILN_RETURN_IF_ERROR(
        reporter.Check(Convert(module, vendor, job, wave_size)));
  }
  if (vendor.add_last_passes != nullptr)
    KILN_RETURN_IF_ERROR(reporter.Check(Run(module, vendor.add_last_passes)));
  if (vendor.finish != nullptr) vendor.finish(module);
  Operation* left = FindUnconverted(module, vendor);
  if (left == nullptr) return absl::OkStatus();
  return reporter.diagnostics().Error(
      codes::kUnsupportedOperation,
      Format("MLIR's conversions for {1} do not take '{0}', at least with "
             "these types; rewrite it first",
             left->getName().getStringRef(), job.architecture),
      reporter.PlaceOf(left));
}

}  // namespace kiln::mlir_input
