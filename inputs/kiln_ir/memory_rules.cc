#include "inputs/kiln_ir/memory_rules.h"

#include <initializer_list>

#include "core/status_macros.h"
#include "inputs/kiln_ir/spelling.h"

namespace kiln::ir {
namespace {

absl::Status CheckOrdering(const v1::Access& access,
                           std::initializer_list<v1::Ordering> refused) {
  if (access.ordering() == v1::ORDERING_UNSPECIFIED)
    return Fault("expected access.ordering, found none");
  if (access.scope() == v1::SCOPE_UNSPECIFIED)
    return Fault("expected access.scope with an ordering, found none");
  if (llvm::is_contained(refused, access.ordering())) {
    return Fault("this op cannot have {0}",
                 v1::Ordering_Name(access.ordering()));
  }
  return absl::OkStatus();
}

bool IsAtomic(const v1::Access& access) {
  return access.ordering() != v1::ORDERING_UNSPECIFIED ||
         access.scope() != v1::SCOPE_UNSPECIFIED;
}

// For any access to a `type` through the first operand.
absl::Status CheckAccess(const Use& use, const Type& type) {
  const v1::Access& access = use.operation.access();
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kPointer));
  KILN_RETURN_IF_ERROR(use.operands[0]->space == v1::SPACE_PRIVATE
                           ? CheckMemoryType(type)
                           : CheckSharableType(type));
  if (access.read_only() &&
      (use.rule.op != v1::OP_LOAD || access.volatile_() || IsAtomic(access))) {
    return Fault(
        "access.read_only is for a load that is neither volatile nor atomic");
  }
  return CheckAlignment(access.alignment_bytes());
}

absl::Status CheckAtomicAccess(const Use& use, const Type& type,
                               std::initializer_list<v1::Ordering> refused) {
  const v1::Access& access = use.operation.access();
  KILN_RETURN_IF_ERROR(CheckOrdering(access, refused));
  const v1::Space space = use.operands[0]->space;
  if (space == v1::SPACE_CONSTANT || space == v1::SPACE_PRIVATE) {
    return use.Mismatch(
        0, "a generic, global or shared pointer, for an atomic access");
  }
  if (!type.IsScalar(kInteger | kFloat) || type.bits > 64) {
    return Fault(
        "expected an atomic access to i8, i16, i32, i64 or a float, found {0}",
        type.Name());
  }
  if (access.alignment_bytes() != 0 &&
      access.alignment_bytes() < type.size_bytes) {
    return Fault("expected an atomic {0} to be aligned to {1} bytes, found {2}",
                 type.Name(), type.size_bytes, access.alignment_bytes());
  }
  return absl::OkStatus();
}

absl::Status CheckCombine(const Use& use) {
  static constexpr v1::Op kCombiners[] = {
      v1::OP_ADD,   v1::OP_SUB,   v1::OP_AND,  v1::OP_OR,
      v1::OP_XOR,   v1::OP_MIN,   v1::OP_MAX,  v1::OP_MIN_S,
      v1::OP_MIN_U, v1::OP_MAX_S, v1::OP_MAX_U};
  const v1::Op combine = use.operation.combine();
  if (!llvm::is_contained(kCombiners, combine)) {
    return Fault(
        "expected combine to be OP_ADD, OP_SUB, OP_AND, OP_OR, OP_XOR, a "
        "minimum or a maximum, found {0}",
        v1::Op_Name(combine));
  }
  return About(v1::Op_Name(combine),
               use.ExpectKinds(1, RuleOf(combine)->kinds));
}

}  // namespace

absl::Status CheckAlignmentAlone(const Use& use) {
  const v1::Access& access = use.operation.access();
  if (access.volatile_() || access.read_only() || IsAtomic(access)) {
    return Fault("of the fields of access, this op uses only alignment_bytes");
  }
  return CheckAlignment(access.alignment_bytes());
}

ResultType CheckAllocate(const Use& use) {
  KILN_RETURN_IF_ERROR(CheckAlignmentAlone(use));
  KILN_RETURN_IF_ERROR(CheckMemoryType(*use.type));
  KILN_RETURN_IF_ERROR(use.Expect(0, v1::SCALAR_I32));
  return use.types.Pointer(v1::SPACE_PRIVATE);
}

ResultType CheckElementOrField(const Use& use) {
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kPointer));
  KILN_RETURN_IF_ERROR(CheckMemoryType(*use.type));
  if (use.rule.signature == Signature::kField) {
    KILN_RETURN_IF_ERROR(use.Follow(use.type).status());
  } else if (!use.operands[1]->IsScalar(kInteger)) {
    return use.Mismatch(1, "a scalar integer of 8 bits or more");
  }
  return use.operands[0];
}

ResultType CheckLoad(const Use& use) {
  KILN_RETURN_IF_ERROR(CheckAccess(use, *use.type));
  if (IsAtomic(use.operation.access())) {
    KILN_RETURN_IF_ERROR(CheckAtomicAccess(
        use, *use.type, {v1::ORDERING_RELEASE, v1::ORDERING_ACQUIRE_RELEASE}));
  }
  return use.type;
}

ResultType CheckStore(const Use& use) {
  const Type& type = *use.operands[1];
  KILN_RETURN_IF_ERROR(CheckAccess(use, type));
  if (use.operands[0]->space == v1::SPACE_CONSTANT)
    return use.Mismatch(0, "a pointer to memory that can be written");
  if (IsAtomic(use.operation.access())) {
    KILN_RETURN_IF_ERROR(CheckAtomicAccess(
        use, type, {v1::ORDERING_ACQUIRE, v1::ORDERING_ACQUIRE_RELEASE}));
  }
  return nullptr;
}

ResultType CheckAtomic(const Use& use) {
  const Type* type = use.operands[1];
  KILN_RETURN_IF_ERROR(CheckAccess(use, *type));
  KILN_RETURN_IF_ERROR(CheckAtomicAccess(use, *type, {}));
  KILN_RETURN_IF_ERROR(use.ExpectKinds(1, use.rule.kinds));
  KILN_RETURN_IF_ERROR(use.Expect(2, type));
  if (use.rule.op == v1::OP_ATOMIC) KILN_RETURN_IF_ERROR(CheckCombine(use));
  return type;
}

ResultType CheckCopy(const Use& use) {
  constexpr uint64_t kMostBytes = 256;
  KILN_RETURN_IF_ERROR(CheckAlignmentAlone(use));
  KILN_RETURN_IF_ERROR(use.Expect(0, use.types.Pointer(v1::SPACE_SHARED)));
  KILN_RETURN_IF_ERROR(use.Expect(1, use.types.Pointer(v1::SPACE_GLOBAL)));
  KILN_RETURN_IF_ERROR(CheckSharableType(*use.type));
  if (use.type->size_bytes > kMostBytes)
    return use.TypeMismatch(Format("one of at most {0} bytes", kMostBytes));
  return nullptr;
}

ResultType CheckFence(const Use& use) {
  const v1::Access& access = use.operation.access();
  if (access.volatile_() || access.read_only() ||
      access.alignment_bytes() != 0) {
    return Fault(
        "of the fields of access, this op uses only ordering and scope");
  }
  KILN_RETURN_IF_ERROR(CheckOrdering(access, {v1::ORDERING_RELAXED}));
  return nullptr;
}

}  // namespace kiln::ir
