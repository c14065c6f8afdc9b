#include "inputs/mlir/errata/reductions.h"

#include "inputs/mlir/errata/rewriting.h"
#include "inputs/mlir/errata/subgroups.h"
#include "inputs/mlir/words.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
namespace gpu = mlir::gpu;
namespace scf = mlir::scf;
using mlir::Operation;
using mlir::Value;
using enum arith::CmpIPredicate;

bool IsReachedByAllThreads(Operation* operation) {
  auto function = llvm::dyn_cast<gpu::GPUFuncOp>(operation->getParentOp());
  return function && function.isKernel() &&
         operation->getBlock()->isEntryBlock();
}

Value Combine(Builder& b, gpu::SubgroupReduceOp reduction, Value first,
              Value second) {
  return mlir::vector::makeArithReduction(
      b, b.getLoc(), gpu::convertReductionKind(reduction.getOp()), first,
      second);
}

// Whether the block has a thread for each lane of this thread's wave.
Value IsWaveWhole(Builder& b, unsigned wave_size) {
  Integer thread(b, arith::ConstantIndexOp::create(b, 0));
  for (const auto axis :
       {gpu::Dimension::z, gpu::Dimension::y, gpu::Dimension::x}) {
    thread = thread * Value(gpu::BlockDimOp::create(b, axis));
    thread = thread + Value(gpu::ThreadIdOp::create(b, axis));
  }
  return (thread | (wave_size - 1)).Is(ult, CountThreads(b));
}

// `varying` has the bits in which the lanes of a cluster differ.
Value ReduceWholeWave(Builder& b, gpu::SubgroupReduceOp reduction,
                      uint64_t varying, unsigned wave_size) {
  Value value = reduction.getValue();
  for (unsigned distance = 1; distance < wave_size; distance *= 2) {
    if ((varying & distance) == 0) continue;
    auto other = gpu::ShuffleOp::create(b, value, static_cast<int>(distance),
                                        static_cast<int>(wave_size),
                                        gpu::ShuffleMode::XOR);
    value = Combine(b, reduction, value, other.getShuffleResult());
  }
  return value;
}

// Reads the active lanes one by one, since the others would pass nothing on.
Value ReduceActiveLanes(Builder& b, gpu::SubgroupReduceOp reduction,
                        uint64_t varying, const Vendor& vendor) {
  const Value own = reduction.getValue();
  const Integer lane(b, LaneId(b));
  const llvm::SmallVector<Value> start = {
      vendor.active_lanes(b), arith::ConstantIntOp::create(b, 0, 1), own};
  const llvm::SmallVector<mlir::Type> types(mlir::ValueRange(start).getTypes());
  const llvm::SmallVector<mlir::Location> places(start.size(), b.getLoc());
  auto loop = scf::WhileOp::create(b, types, start);
  const Builder::InsertionGuard guard(b);

  mlir::Block* body = b.createBlock(&loop.getBefore(), {}, types, places);
  const Integer left(b, body->getArgument(0)), has_any(b, body->getArgument(1));
  const Value so_far = body->getArgument(2);
  const Value source = b.createOrFold<arith::TruncIOp>(
      b.getI32Type(), mlir::math::CountTrailingZerosOp::create(b, left));
  const Value read = MapWords(
      b, own, [&](Value word) { return vendor.broadcast(b, word, source); });
  const Integer counts = ((lane ^ source) & ~varying).Is(eq, 0);
  const Value next = has_any.Choose(Combine(b, reduction, so_far, read), read);
  const Integer rest = left & (left - 1);
  const llvm::SmallVector<Value> state = {rest, has_any | counts,
                                          counts.Choose(next, so_far)};
  scf::ConditionOp::create(b, rest.Is(ne, 0), state);
  scf::YieldOp::create(
      b, b.createBlock(&loop.getAfter(), {}, types, places)->getArguments());
  return loop.getResult(2);
}

Results Reduce(Builder& b, gpu::SubgroupReduceOp reduction,
               const Vendor& vendor, unsigned wave_size) {
  b.getContext()->loadDialect<scf::SCFDialect, mlir::math::MathDialect>();
  const uint64_t size = reduction.getClusterSize().value_or(wave_size);
  const uint64_t stride = reduction.getClusterStride();
  if (size * stride > wave_size) {
    b.emitError("a cluster of ") << size << " lanes at a stride of " << stride
                                 << " does not fit a wave of " << wave_size;
    return {Value()};
  }
  if (!MapWords(b, reduction.getValue(), [](Value word) { return word; }))
    return {Value()};

  // NVIDIA's lanes may be apart though all will come, so they are asked only if
  // nothing else tells.
  const Value is_whole =
      reduction.getUniform() || IsReachedByAllThreads(reduction)
          ? IsWaveWhole(b, wave_size)
          : Integer(b, vendor.active_lanes(b))
                .Is(eq, llvm::maskTrailingOnes<uint64_t>(wave_size));
  auto choice = scf::IfOp::create(b, reduction.getType(), is_whole,
                                  /*withElseRegion=*/true);
  const uint64_t varying = (size - 1) * stride;
  b.setInsertionPointToStart(choice.thenBlock());
  scf::YieldOp::create(b, ReduceWholeWave(b, reduction, varying, wave_size));
  b.setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(b, ReduceActiveLanes(b, reduction, varying, vendor));
  return {choice.getResult(0)};
}

}  // namespace

bool ExpandSubgroupReductions(Operation* module, const Vendor& vendor,
                              unsigned wave_size) {
  return ForEach<gpu::SubgroupReduceOp>(
      module, [&](Builder& b, gpu::SubgroupReduceOp reduction) {
        return Reduce(b, reduction, vendor, wave_size);
      });
}

bool RequireUniformAllReductions(Operation* module) {
  return ForEach<gpu::AllReduceOp>(
      module, [](Builder& b, gpu::AllReduceOp reduction) -> Results {
        if (IsReachedByAllThreads(reduction)) reduction.setUniform(true);
        if (reduction.getUniform()) return {};
        b.emitError(
            "all threads of a block have to reach a gpu.all_reduce together; "
            "if they do, mark it `uniform`");
        return {Value()};
      });
}

}  // namespace kiln::mlir_input
