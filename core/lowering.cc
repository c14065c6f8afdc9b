#include "core/lowering.h"

#include <algorithm>

#include "core/text.h"

namespace kiln {

llvm::Value* Lowering::Atomic(Builder& b, const AtomicUpdate& update) const {
  llvm::AtomicRMWInst* atomic = b.CreateAtomicRMW(
      update.operation, update.pointer, update.value, update.alignment,
      update.ordering, SyncScope(b.getContext(), update.scope));
  atomic->setVolatile(update.is_volatile);
  return atomic;
}

llvm::Value* Lowering::ShuffleRelative(Builder& b, v1::Op op,
                                       llvm::Value* value,
                                       llvm::Value* distance,
                                       llvm::Value* mask) const {
  llvm::Value* self = LaneId(b);
  if (op == v1::OP_WAVE_SHUFFLE_XOR) {
    return Shuffle(b, value, b.CreateXor(self, distance), mask);
  }
  const bool up = op == v1::OP_WAVE_SHUFFLE_UP;
  llvm::Value* other =
      up ? b.CreateSub(self, distance) : b.CreateAdd(self, distance);
  llvm::Value* inside =
      up ? b.CreateICmpUGE(self, distance)
         : b.CreateICmpULT(other, b.getInt32(traits().wave_size));
  return Shuffle(b, value, b.CreateSelect(inside, other, self), mask);
}

MatrixTiling Lowering::TileMatrix(const v1::MatrixType&) const {
  // Of the lanes, up to 16 go down the rows, and the rest across.
  const unsigned bits = llvm::Log2_32(traits().wave_size);
  const unsigned down = std::min(bits, 4U);
  const unsigned run = 16 >> (bits - down);
  return {.tile = {1U << down, 16},
          .start = {{0, down, {1, 0}}, {down, bits - down, {0, run}}},
          .run_length = run};
}

absl::StatusOr<Fragment> Lowering::MultiplyMatrices(
    // NOLINTNEXTLINE(performance-unnecessary-value-param): others change it.
    Builder&, MatrixProduct) const {
  return absl::UnimplementedError("the target cannot multiply matrices");
}

void Lowering::StartCopy(Builder& b, llvm::Value* shared, llvm::Value* global,
                         unsigned bytes) const {
  llvm::Type* type = b.getIntNTy(8 * std::min(bytes, 4U));
  if (bytes > 4) type = llvm::FixedVectorType::get(type, bytes / 4);
  const llvm::Align alignment(bytes);
  b.CreateAlignedStore(b.CreateAlignedLoad(type, global, alignment), shared,
                       alignment);
}

llvm::Value* Lowering::PermuteBytes(Builder& b, llvm::Value* low,
                                    llvm::Value* high,
                                    llvm::Value* selector) const {
  llvm::Type* wide = b.getInt64Ty();
  llvm::Value* upper = b.CreateShl(b.CreateZExt(high, wide), 32);
  llvm::Value* bytes = b.CreateOr(upper, b.CreateZExt(low, wide));
  llvm::Value* result = b.getInt32(0);
  for (uint64_t i = 0; i < 4; ++i) {
    llvm::Value* index = b.CreateAnd(b.CreateLShr(selector, 4 * i), 7);
    llvm::Value* shifted =
        b.CreateLShr(bytes, b.CreateZExt(b.CreateShl(index, 3), wide));
    llvm::Value* byte =
        b.CreateAnd(b.CreateTrunc(shifted, b.getInt32Ty()), 0xff);
    result = b.CreateOr(result, b.CreateShl(byte, 8 * i));
  }
  return result;
}

absl::StatusOr<llvm::Value*> Lowering::CallBuiltin(
    Builder&, std::string_view name, llvm::Type*,
    llvm::ArrayRef<llvm::Value*>) const {
  return absl::NotFoundError(Format("the target has no builtin '{0}'", name));
}

}  // namespace kiln
