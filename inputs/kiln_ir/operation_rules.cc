#include "inputs/kiln_ir/operation_rules.h"

#include <cstdint>
#include <unordered_set>

#include "core/status_macros.h"
#include "inputs/kiln_ir/call_rules.h"
#include "inputs/kiln_ir/constants.h"
#include "inputs/kiln_ir/matrix_rules.h"
#include "inputs/kiln_ir/memory_rules.h"
#include "inputs/kiln_ir/spelling.h"
#include "inputs/kiln_ir/value_rules.h"
#include "llvm/Support/MathExtras.h"

namespace kiln::ir {
namespace {

// The last operand that it may have is the mask.
ResultType CheckWave(const Use& use) {
  KILN_RETURN_IF_ERROR(use.Expect(use.rule.min_operands, v1::SCALAR_I64));
  if (use.rule.signature == Signature::kBarrier) return nullptr;
  if (use.rule.signature == Signature::kWaveShuffle) {
    KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kNumber));
    KILN_RETURN_IF_ERROR(use.Expect(1, v1::SCALAR_I32));
    return use.operands[0];
  }
  if (use.rule.signature == Signature::kWaveCombine) {
    KILN_RETURN_IF_ERROR(CheckCombinable(use));
    return use.operands[0];
  }
  KILN_RETURN_IF_ERROR(use.Expect(0, v1::SCALAR_I1));
  return use.types.Number(use.rule.signature == Signature::kBallot
                              ? v1::SCALAR_I64
                              : v1::SCALAR_I1);
}

ResultType CheckBranch(const Use& use, int edges) {
  const v1::Operation& operation = use.operation;
  if (operation.edges_size() != edges) {
    return Fault("expected {0}, found {1}", Counted(edges, "edge"),
                 operation.edges_size());
  }
  for (const v1::Edge& edge : operation.edges()) {
    if (!edge.cases().empty())
      return Fault("only the edges of OP_SWITCH have cases");
  }
  if (!operation.condition().features().empty() &&
      operation.condition().target().empty()) {
    return Fault(
        "expected the condition to name the target of its features, found "
        "none");
  }
  if (const uint32_t size = operation.condition().wave_size();
      size != 0 && size != 32 && size != 64) {
    return Fault("expected the condition's wave size to be 32 or 64, found {0}",
                 size);
  }
  for (const std::string& architecture :
       operation.condition().architectures()) {
    if (architecture.find(':') == std::string::npos) continue;
    return Fault(
        "expected an architecture without a target id's features, found '{0}'",
        architecture);
  }
  KILN_RETURN_IF_ERROR(use.Expect(0, v1::SCALAR_I1));
  return nullptr;
}

ResultType CheckSwitch(const Use& use) {
  const Type& type = *use.operands[0];
  if (!type.IsScalar(kBoolean | kInteger) || type.bits > 64) {
    return use.Mismatch(0, "a scalar integer of up to 64 bits");
  }
  const auto& edges = use.operation.edges();
  if (!edges.rbegin()->cases().empty())
    return Fault("expected a last edge without cases, found none");
  std::unordered_set<uint64_t> seen;
  for (int i = 0; i + 1 < edges.size(); ++i) {
    if (edges[i].cases().empty())
      return Fault(
          "expected cases on edge {0}, which is not the last, found none",
          i + 1);
    for (const int64_t number : edges[i].cases()) {
      if (!Fits(number, type.bits))
        return Fault("the case {0} does not fit {1}", number, type.Name());
      if (!seen.insert(number & llvm::maxUIntN(type.bits)).second) {
        return Fault("the case {0} equals an earlier one, as an {1}", number,
                     type.Name());
      }
    }
  }
  return nullptr;
}

ResultType CheckReturn(const Use& use, const Type* returned) {
  if (returned == nullptr && !use.operands.empty()) {
    return Fault(
        "expected no operand, since the function has no result, found 1");
  }
  if (returned != nullptr && use.operands.empty()) {
    return Fault(
        "expected an operand for the function's result, {0}, found none",
        returned->Name());
  }
  KILN_RETURN_IF_ERROR(use.Expect(0, returned));
  return nullptr;
}

}  // namespace

ResultType CheckOperation(const Use& use, const Type* returned) {
  using enum Signature;
  if (llvm::is_contained({kUniform, kConvert, kConvertInteger},
                         use.rule.signature) &&
      use.operands[0]->Is(kMatrix)) {
    return CheckByElement(use, [&](const Use& on_elements) {
      return CheckOperation(on_elements, returned);
    });
  }
  switch (use.rule.signature) {
    case kConstant:
      return CheckConstantOp(use);
    case kSelect:
      return CheckSelect(use);
    case kUniform:
      return CheckUniform(use);
    case kMultiplyWide:
    case kMultiplyHigh:
      return CheckMultiply(use);
    case kPermute:
      KILN_RETURN_IF_ERROR(use.Expect(0, v1::SCALAR_I32));
      return CheckUniform(use);
    case kCompare:
      return CheckCompare(use);
    case kConvert:
      return CheckConvert(use);
    case kConvertInteger:
      return CheckConvertInteger(use);
    case kBitcast:
      return CheckBitcast(use);
    case kBuild:
      return CheckBuild(use);
    case kExtract:
    case kInsert:
      return CheckExtractOrInsert(use);
    case kShuffle:
      return CheckShuffle(use);
    case kReduce:
      return CheckReduce(use);
    case kAllocate:
      return CheckAllocate(use);
    case kElement:
    case kField:
      return CheckElementOrField(use);
    case kLoad:
      return CheckLoad(use);
    case kStore:
      return CheckStore(use);
    case kAtomic:
      return CheckAtomic(use);
    case kFence:
      return CheckFence(use);
    case kCopy:
      return CheckCopy(use);
    case kMatrixLoad:
    case kMatrixStore:
      return CheckMatrixLoadOrStore(use);
    case kMatrixMultiply:
      return CheckMatrixMultiply(use);
    case kReadI32:
      return use.types.Number(v1::SCALAR_I32);
    case kReadI64:
      return use.types.Number(v1::SCALAR_I64);
    case kBarrier:
    case kBallot:
    case kVote:
    case kWaveShuffle:
    case kWaveCombine:
      return CheckWave(use);
    case kCall:
      return CheckCall(use);
    case kPrint:
      return CheckPrint(use);
    case kBuiltin:
      if (use.type != nullptr && use.type->holds_matrix)
        return use.TypeMismatch("one without a matrix");
      return use.type;
    case kAssembly:
      return CheckAssembly(use);
    case kJump:
      return CheckBranch(use, 1);
    case kFork:
      return CheckBranch(use, 2);
    case kSwitch:
      return CheckSwitch(use);
    case kReturn:
      return CheckReturn(use, returned);
    case kStop:
      break;
  }
  return nullptr;
}

}  // namespace kiln::ir
