#include "core/mlir/mend.h"

#include "core/text.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "mlir/IR/Matchers.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
namespace gpu = mlir::gpu;
using mlir::Operation;
using mlir::Value;

bool IsShared(mlir::MemRefType type, unsigned shared_address_space) {
  const auto number =
      llvm::dyn_cast_if_present<mlir::IntegerAttr>(type.getMemorySpace());
  return number ? number.getValue() == shared_address_space
                : gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type);
}

bool IsDeallocation(Operation* operation) {
  return operation->getName().getStringRef() == "memref.dealloc";
}

// Whether `allocation` never has two results alive at once.
bool IsSingle(Operation* allocation, gpu::GPUFuncOp kernel) {
  return allocation->getBlock() == &kernel.front() ||
         llvm::any_of(allocation->getUsers(), [&](Operation* user) {
           return IsDeallocation(user) &&
                  user->getBlock() == allocation->getBlock();
         });
}

void MakeAttribution(Operation* allocation, gpu::GPUFuncOp kernel) {
  Value memory = allocation->getResult(0);
  const unsigned index = kernel.getNumWorkgroupAttributions();
  const Value attribution =
      kernel.addWorkgroupAttribution(memory.getType(), allocation->getLoc());
  if (const mlir::Attribute alignment = allocation->getAttr("alignment"))
    kernel.setWorkgroupAttributionAttr(index, "llvm.align", alignment);
  for (Operation* user : llvm::make_early_inc_range(memory.getUsers())) {
    if (IsDeallocation(user)) user->erase();
  }
  memory.replaceAllUsesWith(attribution);
  allocation->erase();
}

Value SourceLane(mlir::ImplicitLocOpBuilder& builder, gpu::ShuffleOp shuffle,
                 Value lane) {
  switch (shuffle.getMode()) {
    case gpu::ShuffleMode::XOR:
      return arith::XOrIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::UP:
      return arith::SubIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::DOWN:
      return arith::AddIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::IDX:
      return shuffle.getOffset();
  }
}

void MendShuffle(gpu::ShuffleOp shuffle, const Vendor& vendor) {
  llvm::APInt known_width;
  const bool is_regular =
      mlir::matchPattern(shuffle.getWidth(),
                         mlir::m_ConstantInt(&known_width)) &&
      known_width.isPowerOf2();
  const bool is_up = shuffle.getMode() == gpu::ShuffleMode::UP;
  const bool is_widened = !is_regular && vendor.shuffles_in_powers_of_two;
  if (!is_up && !is_widened) return;

  mlir::ImplicitLocOpBuilder builder(shuffle.getLoc(), shuffle);
  const auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, value, 32);
  };
  const Value width = shuffle.getWidth();
  const Value lane = arith::IndexCastOp::create(
      builder, builder.getI32Type(),
      gpu::LaneIdOp::create(builder, /*upperBound=*/nullptr));
  // The wave is cut into segments, each with `width` lanes at its start.
  // gpu.all_reduce takes a wave of 64 for two of 32.
  const Value last_lane =
      is_regular ? constant(known_width.getSExtValue() - 1)
                 : arith::SelectOp::create(
                       builder,
                       arith::CmpIOp::create(builder, arith::CmpIPredicate::ugt,
                                             width, constant(32)),
                       constant(63), constant(31));
  shuffle.getValid().replaceAllUsesWith(arith::CmpIOp::create(
      builder, arith::CmpIPredicate::ult,
      SourceLane(builder, shuffle,
                 arith::AndIOp::create(builder, lane, last_lane)),
      width));
  if (is_widened) shuffle.getWidthMutable().assign(constant(64));
  // For NVIDIA, MLIR would count the first 32 - width lanes out.
  if (is_up && !(is_regular && known_width.uge(32))) {
    shuffle.getOffsetMutable().assign(SourceLane(builder, shuffle, lane));
    shuffle.setMode(gpu::ShuffleMode::IDX);
  }
}

}  // namespace

absl::Status PlaceSharedMemory(Operation* module, unsigned shared_address_space,
                               Reporter& reporter) {
  std::vector<Operation*> allocations;
  module->walk([&](Operation* operation) {
    const llvm::StringRef name = operation->getName().getStringRef();
    if (name == "memref.alloc" || name == "memref.alloca")
      allocations.push_back(operation);
  });
  for (Operation* allocation : allocations) {
    const auto type =
        llvm::cast<mlir::MemRefType>(allocation->getResult(0).getType());
    if (!IsShared(type, shared_address_space)) continue;
    auto kernel = allocation->getParentOfType<gpu::GPUFuncOp>();
    if (!kernel || !kernel.isKernel() || !IsSingle(allocation, kernel) ||
        !type.hasStaticShape() || !type.getLayout().isIdentity()) {
      return reporter.diagnostics().Error(
          codes::kUnsupportedOperation,
          Format("a {0} of workgroup memory needs a static shape, no layout, "
                 "and a place at the top of a kernel; else use a "
                 "memref.global, or gpu.dynamic_shared_memory",
                 allocation->getName().getStringRef()),
          reporter.PlaceOf(allocation));
    }
    MakeAttribution(allocation, kernel);
  }
  return absl::OkStatus();
}

void MendShuffles(Operation* module, const Vendor& vendor) {
  module->walk([&](gpu::ShuffleOp shuffle) { MendShuffle(shuffle, vendor); });
}

}  // namespace kiln::mlir_input
