#include "inputs/kiln_ir/types.h"

#include <algorithm>
#include <bit>

#include "core/status_macros.h"
#include "core/text.h"
#include "inputs/kiln_ir/spelling.h"
#include "llvm/Support/MathExtras.h"

namespace kiln::ir {
namespace {

constexpr int kMaxDepth = 64;
constexpr uint64_t kMaxSizeBytes = (uint64_t{1} << 32) - 1;
constexpr uint64_t kMaxScalarsInValue = 4096;

struct ScalarRow {
  v1::Scalar scalar;
  Kinds kind;
  uint32_t bits;
};

constexpr ScalarRow kScalars[] = {
    {v1::SCALAR_I1, kBoolean, 1},   {v1::SCALAR_I8, kInteger, 8},
    {v1::SCALAR_I16, kInteger, 16}, {v1::SCALAR_I32, kInteger, 32},
    {v1::SCALAR_I64, kInteger, 64}, {v1::SCALAR_I128, kInteger, 128},
    {v1::SCALAR_F16, kFloat, 16},   {v1::SCALAR_BF16, kFloat, 16},
    {v1::SCALAR_F32, kFloat, 32},   {v1::SCALAR_F64, kFloat, 64},
};

// "f32" for "SCALAR_F32".
std::string ShortName(llvm::StringRef enumerator) {
  return enumerator.split('_').second.lower();
}

absl::Status TooDeep() {
  return Fault("types nest more than {0} deep", kMaxDepth);
}
absl::Status TooLarge() {
  return Fault("expected a type smaller than 4 GiB, found a larger one");
}

absl::Status CheckMatrix(const v1::MatrixType& matrix, const Type& element) {
  constexpr uint32_t kUnit = 16;
  constexpr uint32_t kMost = 128;
  if (matrix.role() == v1::MATRIX_ROLE_UNSPECIFIED)
    return Fault("expected a matrix's role, found none");
  for (const uint32_t extent : {matrix.rows(), matrix.columns()}) {
    if (extent != 0 && extent % kUnit == 0 && extent <= kMost) continue;
    return Fault(
        "expected a matrix's rows and columns to be multiples of {0} up to "
        "{1}, found {2} x {3}",
        kUnit, kMost, matrix.rows(), matrix.columns());
  }
  const bool is_factor = matrix.role() != v1::MATRIX_ROLE_ACCUMULATOR;
  const bool is_of_bytes = element.bits == 8;
  if (is_factor && !is_of_bytes &&
      !(element.bits == 16 && element.Is(kFloat))) {
    return Fault("expected A or B to be of f16, bf16 or i8, found {0}",
                 element.Name());
  }
  if (element.bits < 8 || element.bits > 32) {
    return Fault("expected an accumulator of 8 to 32 bits, found {0}",
                 element.Name());
  }
  if ((is_factor && is_of_bytes) ==
      (matrix.encoding() == v1::ENCODING_UNSPECIFIED)) {
    return Fault(
        "expected an encoding for A or B of i8 and for no other matrix, found "
        "{0}",
        v1::Encoding_Name(matrix.encoding()));
  }
  return absl::OkStatus();
}

}  // namespace

std::string Type::Name() const {
  if (Is(kMatrix)) {
    constexpr const char* kRoles[] = {"", "A", "B", "accumulator"};
    return Format(
        "{0} x {1} {2} of {3}{4}", matrix->rows(), matrix->columns(),
        kRoles[matrix->role()], element->Name(),
        matrix->encoding() == v1::ENCODING_UNSPECIFIED
            ? ""
            : Format(" ({0})",
                     ShortName(v1::Encoding_Name(matrix->encoding()))));
  }
  if (Is(kPointer)) return ShortName(v1::Space_Name(space)) + " pointer";
  if (length == 0) return ShortName(v1::Scalar_Name(scalar));
  if (element == nullptr) return "struct " + Quoted(struct_name);
  return Format(IsVector() ? "<{0} x {1}>" : "[{0} x {1}]", length,
                element->Name());
}

absl::Status CheckValueType(const Type& type) {
  if (type.scalars <= kMaxScalarsInValue) return absl::OkStatus();
  return Fault(
      "expected a value of at most {0} scalars, found {1} with {2}; keep it in "
      "memory",
      kMaxScalarsInValue, type.Name(), type.scalars);
}

absl::Status CheckMemoryType(const Type& type) {
  if (!type.IsVector() || !type.Is(kBoolean)) return absl::OkStatus();
  return Fault("{0} has no form in memory; convert it to a vector of i8",
               type.Name());
}

absl::Status CheckHostType(const Type& type, bool is_kernel_parameter) {
  for (const v1::Space space :
       {v1::SPACE_SHARED, v1::SPACE_PRIVATE, v1::SPACE_CONSTANT}) {
    if (space == v1::SPACE_CONSTANT && !is_kernel_parameter) continue;
    if ((type.spaces >> space & 1) != 0) {
      return Fault(
          "the host sees it, so expected a type with no {0} pointer, found {1}",
          ShortName(v1::Space_Name(space)), type.Name());
    }
  }
  return CheckSharableType(type);
}

absl::Status CheckSharableType(const Type& type) {
  if (!type.holds_matrix) return CheckMemoryType(type);
  return Fault(
      "a fragment of a matrix can only be in private memory, found {0}; use "
      "OP_MATRIX_LOAD and OP_MATRIX_STORE",
      type.Name());
}

absl::Status CheckAlignment(uint32_t bytes, uint32_t most) {
  if (bytes == 0 || (std::has_single_bit(bytes) && bytes <= most))
    return absl::OkStatus();
  return Fault(
      "expected alignment_bytes to be a power of two up to {0}, found {1}",
      most, bytes);
}

Types::Types() {
  for (const ScalarRow& row : kScalars) {
    const uint64_t bytes = llvm::divideCeil(row.bits, 8);
    scalars_[row.scalar] = {.kind = row.kind,
                            .scalar = row.scalar,
                            .bits = row.bits,
                            .size_bytes = bytes,
                            .alignment_bytes = bytes};
  }
  for (int space = v1::SPACE_GENERIC; space <= v1::Space_MAX; ++space) {
    pointers_[space] = {.kind = kPointer,
                        .space = static_cast<v1::Space>(space),
                        .size_bytes = 8,
                        .alignment_bytes = 8,
                        .spaces = 1U << space};
  }
}

absl::Status Types::Declare(const v1::Struct& source) {
  if (source.name().empty()) return Fault("expected a name, found none");
  const Declared declared{&source, static_cast<int>(struct_names_.size())};
  if (!structs_.try_emplace(source.name(), declared).second) {
    return Fault("another struct has the same name");
  }
  struct_names_.emplace_back(source.name());
  return absl::OkStatus();
}

absl::StatusOr<const Type*> Types::ResolveValue(const v1::Type& type) {
  KILN_ASSIGN_OR_RETURN(const Type* resolved, Resolve(type));
  KILN_RETURN_IF_ERROR(CheckValueType(*resolved));
  return resolved;
}

const Type* Types::Number(v1::Scalar scalar, uint64_t length) {
  return length == 0 ? &scalars_[scalar]
                     : Sequence(&scalars_[scalar], length, /*is_vector=*/true);
}

absl::StatusOr<const Type*> Types::Resolve(const v1::Type& type, int depth) {
  switch (type.kind_case()) {
    case v1::Type::kScalar:
      if (type.scalar() == v1::SCALAR_UNSPECIFIED) break;
      return Number(type.scalar());
    case v1::Type::kPointer:
      if (type.pointer() == v1::SPACE_UNSPECIFIED) {
        return Fault("expected a pointer's space, found SPACE_UNSPECIFIED");
      }
      return Pointer(type.pointer());
    case v1::Type::kVector: {
      const v1::Scalar element = type.vector().element();
      const uint32_t length = type.vector().length();
      if (element == v1::SCALAR_UNSPECIFIED || element == v1::SCALAR_I128) {
        return Fault(
            "expected a vector's element to be a scalar of up to 64 bits, "
            "found {0}",
            v1::Scalar_Name(element));
      }
      if (length < 2 || length > kMaxVectorLength) {
        return Fault("expected a vector's length to be 2 to {0}, found {1}",
                     kMaxVectorLength, length);
      }
      return Number(element, length);
    }
    case v1::Type::kArray:
      return ResolveArray(type.array(), depth);
    case v1::Type::kStruct:
      return ResolveStruct(type.struct_(), depth);
    case v1::Type::kMatrix:
      return Matrix(type.matrix());
    case v1::Type::KIND_NOT_SET:
      break;
  }
  return Fault("expected a type, found none");
}

absl::StatusOr<const Type*> Types::Matrix(const v1::MatrixType& matrix) {
  const Type* element = Number(matrix.element());
  KILN_RETURN_IF_ERROR(CheckMatrix(matrix, *element));
  auto& [message, type] = matrices_[matrix.SerializeAsString()];
  message = matrix;
  // No GPU spreads a matrix over fewer lanes.
  const uint64_t scalars = matrix.rows() * matrix.columns() / 16;
  type = {.kind = kMatrix,
          .element = element,
          .matrix = &message,
          .size_bytes = scalars * element->size_bytes,
          .alignment_bytes = 16,
          .scalars = scalars,
          .holds_matrix = true};
  return &type;
}

absl::StatusOr<const Type*> Types::ResolveArray(const v1::ArrayType& array,
                                                int depth) {
  if (depth == kMaxDepth) return TooDeep();
  if (array.length() == 0)
    return Fault("expected an array's length to be at least 1, found 0");
  KILN_ASSIGN_OR_RETURN(const Type* element,
                        Resolve(array.element(), depth + 1));
  KILN_RETURN_IF_ERROR(CheckMemoryType(*element));
  if (element->depth == kMaxDepth) return TooDeep();
  if (array.length() > kMaxSizeBytes / element->size_bytes) return TooLarge();
  return Sequence(element, array.length(), /*is_vector=*/false);
}

absl::StatusOr<const Type*> Types::ResolveStruct(llvm::StringRef name,
                                                 int depth) {
  const auto found = structs_.find(name);
  if (found == structs_.end()) {
    Suggestion suggestion(name);
    for (const llvm::StringRef known : struct_names_)
      suggestion.Consider(known);
    return Fault("there is no struct named {0}{1}", Quoted(name),
                 suggestion.Text());
  }
  Declared& declared = found->second;
  if (declared.type != nullptr) return declared.type;
  if (declared.resolving) {
    return Fault("struct {0} contains itself; use a pointer to break the cycle",
                 Quoted(name));
  }
  if (depth == kMaxDepth) return TooDeep();
  declared.resolving = true;
  const absl::StatusOr<const Type*> type = LayOut(*declared.source, depth);
  declared.resolving = false;
  declared.type = type.value_or(nullptr);
  if (!type.ok() && faulty_struct_ < 0) faulty_struct_ = declared.index;
  return type;
}

absl::StatusOr<const Type*> Types::LayOut(const v1::Struct& source, int depth) {
  if (source.fields().empty())
    return Fault("expected at least one field, found none");
  Type type{.kind = kAggregate, .struct_name = source.name(), .scalars = 0};
  for (const v1::Type& field_source : source.fields()) {
    KILN_ASSIGN_OR_RETURN(const Type* field, Resolve(field_source, depth + 1));
    KILN_RETURN_IF_ERROR(CheckMemoryType(*field));
    type.fields.push_back(field);
    type.size_bytes = llvm::alignTo(type.size_bytes, field->alignment_bytes) +
                      field->size_bytes;
    type.alignment_bytes =
        std::max(type.alignment_bytes, field->alignment_bytes);
    type.scalars += field->scalars;
    type.depth = std::max(type.depth, field->depth + 1);
    type.spaces |= field->spaces;
    type.holds_matrix |= field->holds_matrix;
  }
  type.length = type.fields.size();
  type.size_bytes = llvm::alignTo(type.size_bytes, type.alignment_bytes);
  if (type.depth > kMaxDepth) return TooDeep();
  if (type.size_bytes > kMaxSizeBytes) return TooLarge();
  return &composites_.emplace_back(std::move(type));
}

const Type* Types::Sequence(const Type* element, uint64_t length,
                            bool is_vector) {
  const Type*& known = (is_vector ? vectors_ : arrays_)[{element, length}];
  if (known != nullptr) return known;
  Type type{.kind = kAggregate,
            .length = length,
            .element = element,
            .size_bytes = element->size_bytes * length,
            .alignment_bytes = element->alignment_bytes,
            .scalars = element->scalars * length,
            .depth = element->depth + 1,
            .spaces = element->spaces,
            .holds_matrix = element->holds_matrix};
  if (is_vector) {
    type.kind = element->kind;
    type.scalar = element->scalar;
    type.bits = element->bits;
    type.size_bytes = type.alignment_bytes = std::bit_ceil(type.size_bytes);
    type.depth = 0;
  }
  return known = &composites_.emplace_back(std::move(type));
}

}  // namespace kiln::ir
