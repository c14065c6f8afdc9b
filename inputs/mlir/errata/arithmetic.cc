#include "inputs/mlir/errata/arithmetic.h"

#include "inputs/mlir/errata/rewriting.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
namespace memref = mlir::memref;
namespace LLVM = mlir::LLVM;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
using enum arith::CmpIPredicate;

// A round for each bit, so that LLVM can fold it for a constant exponent.
Results Power(Builder& b, mlir::math::IPowIOp power) {
  b.getContext()->loadDialect<mlir::scf::SCFDialect>();
  const Integer base(b, power.getLhs()), exponent(b, power.getRhs());
  const Type element = mlir::getElementTypeOrSelf(power.getType());
  const Integer bits(
      b, arith::ConstantIntOp::create(
             b, element.isIndex() ? 64 : element.getIntOrFloatBitWidth(), 32));
  const Value first = bits.Like(0), step = bits.Like(1), one = base.Like(1);
  auto loop = mlir::scf::ForOp::create(b, first, bits, step,
                                       mlir::ValueRange{one, base, exponent});
  b.setInsertionPointToStart(loop.getBody());
  const Integer product(b, loop.getRegionIterArg(0));
  const Integer square(b, loop.getRegionIterArg(1));
  const Integer rest(b, loop.getRegionIterArg(2));
  mlir::scf::YieldOp::create(b, mlir::ValueRange{(rest & 1).Is(ne, 0).Choose(
                                                     product * square, product),
                                                 square * square, rest >> 1});
  b.setInsertionPointAfter(loop);
  // Only 1 and -1 have a whole reciprocal, and the loop is right for them.
  const Integer is_fraction =
      exponent.Is(slt, 0) & base.Is(ne, 1) & (base + 1).Is(ne, 0);
  return {is_fraction.Choose(base.Like(0), loop.getResult(0))};
}

Results Generalize(Builder& b, memref::AtomicRMWOp update) {
  using enum arith::AtomicRMWKind;
  const arith::AtomicRMWKind kind = update.getKind();
  if (kind != mulf && kind != muli) return {};
  auto generic = memref::GenericAtomicRMWOp::create(b, update.getMemref(),
                                                    update.getIndices());
  b.setInsertionPointToStart(generic.getBody());
  memref::AtomicYieldOp::create(
      b, arith::getReductionOp(kind, b, b.getLoc(), generic.getCurrentValue(),
                               update.getValue()));
  return {generic.getResult()};
}

Results ExchangeAsInteger(Builder& b, LLVM::AtomicCmpXchgOp exchange) {
  const Type type = exchange.getVal().getType();
  if (!type.isFloat()) return {};
  const Type integer = b.getIntegerType(type.getIntOrFloatBitWidth());
  const Value old = LLVM::BitcastOp::create(b, integer, exchange.getCmp());
  const Value next = LLVM::BitcastOp::create(b, integer, exchange.getVal());
  const Value pair = LLVM::AtomicCmpXchgOp::create(
      b, exchange.getPtr(), old, next, exchange.getSuccessOrdering(),
      exchange.getFailureOrdering());
  Value result = LLVM::PoisonOp::create(b, exchange.getType());
  for (const int64_t index : {0, 1}) {
    Value field = LLVM::ExtractValueOp::create(b, pair, index);
    if (index == 0) field = LLVM::BitcastOp::create(b, type, field);
    result = LLVM::InsertValueOp::create(b, result, field, index);
  }
  return {result};
}

}  // namespace

void ExpandIntegerPowers(Operation* module) {
  ForEach<mlir::math::IPowIOp>(module, Power);
}

void GeneralizeAtomicUpdates(Operation* module) {
  ForEach<memref::AtomicRMWOp>(module, Generalize);
}

void ExchangeFloatsAsIntegers(Operation* module) {
  ForEach<LLVM::AtomicCmpXchgOp>(module, ExchangeAsInteger);
}

bool CheckAtomicBodies(Operation* module) {
  return ForEach<memref::GenericAtomicRMWOp>(
      module, [](Builder&, memref::GenericAtomicRMWOp update) -> Results {
        for (Operation& inner : *update.getBody()) {
          if (inner.getNumRegions() == 0) continue;
          inner.emitError(
              "the body of a memref.generic_atomic_rmw cannot have branches, "
              "loops or math.ipowi; use arith.select, or a function");
          return {Value()};
        }
        return {};
      });
}

}  // namespace kiln::mlir_input
