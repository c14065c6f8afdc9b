#ifndef KILN_INPUTS_KILN_IR_TYPES_H_
#define KILN_INPUTS_KILN_IR_TYPES_H_

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/ir.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

namespace kiln::ir {

inline constexpr uint32_t kMaxVectorLength = 256;

// A set of kinds of types. A vector is of the kind of its elements.
using Kinds = uint8_t;
inline constexpr Kinds kBoolean = 1;
inline constexpr Kinds kInteger = 2;  // Other than i1.
inline constexpr Kinds kFloat = 4;
inline constexpr Kinds kPointer = 8;
inline constexpr Kinds kAggregate = 16;
inline constexpr Kinds kMatrix = 32;
inline constexpr Kinds kNumber = kBoolean | kInteger | kFloat;

// A valid type. Equal types have the same address.
struct Type {
  bool Is(Kinds kinds) const { return (kind & kinds) != 0; }
  bool IsScalar(Kinds kinds) const { return Is(kinds) && !IsVector(); }
  bool IsVector() const { return Is(kNumber) && length != 0; }

  // The element or field at `index`, which is less than `length`.
  const Type* Part(uint64_t index) const {
    return element != nullptr ? element : fields[index];
  }

  // As in "[4 x <2 x f32>]".
  std::string Name() const;

  Kinds kind = 0;
  // Of a number, or of each element of a vector.
  v1::Scalar scalar = v1::SCALAR_UNSPECIFIED;
  uint32_t bits = 0;
  v1::Space space = v1::SPACE_UNSPECIFIED;

  // The number of elements or fields. 0 if it has no parts.
  uint64_t length = 0;
  const Type* element = nullptr;
  std::vector<const Type*> fields;
  llvm::StringRef struct_name;
  // Of a matrix, which has an `element` but no parts.
  const v1::MatrixType* matrix = nullptr;

  // On a target whose pointers all have 8 bytes.
  uint64_t size_bytes = 0;
  uint64_t alignment_bytes = 1;
  uint64_t scalars = 1;
  // Of arrays and structs.
  int depth = 0;
  // Bit n: it is or holds a pointer into space n.
  uint32_t spaces = 0;
  bool holds_matrix = false;
};

// The uses of a type, each of which has its rules.
absl::Status CheckValueType(const Type& type);
absl::Status CheckMemoryType(const Type& type);
absl::Status CheckHostType(const Type& type, bool is_kernel_parameter);
// For memory that other threads can see.
absl::Status CheckSharableType(const Type& type);

// For a field named alignment_bytes.
absl::Status CheckAlignment(uint32_t bytes, uint32_t most = 1 << 16);

// Checks and owns a module's types.
class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  // All structs are declared before any type is resolved. `source` must outlive
  // this.
  absl::Status Declare(const v1::Struct& source);

  absl::StatusOr<const Type*> Resolve(const v1::Type& type) {
    return Resolve(type, 0);
  }
  absl::StatusOr<const Type*> ResolveValue(const v1::Type& type);
  absl::StatusOr<const Type*> ResolveStruct(llvm::StringRef name) {
    return ResolveStruct(name, 0);
  }

  // After a struct has failed to resolve: the one, by the order of declaration,
  // in whose own fields the fault lies.
  int faulty_struct() const { return faulty_struct_; }

  // A vector, or a scalar if `length` is 0.
  const Type* Number(v1::Scalar scalar, uint64_t length = 0);
  const Type* Pointer(v1::Space space) const { return &pointers_[space]; }
  absl::StatusOr<const Type*> Matrix(const v1::MatrixType& matrix);

 private:
  struct Declared {
    const v1::Struct* source = nullptr;
    int index = 0;
    const Type* type = nullptr;
    bool resolving = false;
  };

  // `depth` counts the arrays and structs round it, and bounds the recursion.
  absl::StatusOr<const Type*> Resolve(const v1::Type& type, int depth);
  absl::StatusOr<const Type*> ResolveArray(const v1::ArrayType& array,
                                           int depth);
  absl::StatusOr<const Type*> ResolveStruct(llvm::StringRef name, int depth);
  absl::StatusOr<const Type*> LayOut(const v1::Struct& source, int depth);
  const Type* Sequence(const Type* element, uint64_t length, bool is_vector);

  std::array<Type, v1::Scalar_ARRAYSIZE> scalars_;
  std::array<Type, v1::Space_ARRAYSIZE> pointers_;
  std::deque<Type> composites_;
  llvm::DenseMap<std::pair<const Type*, uint64_t>, const Type*> vectors_;
  llvm::DenseMap<std::pair<const Type*, uint64_t>, const Type*> arrays_;
  // By their serialized messages.
  llvm::StringMap<std::pair<v1::MatrixType, Type>> matrices_;
  llvm::DenseMap<llvm::StringRef, Declared> structs_;
  std::vector<llvm::StringRef> struct_names_;
  int faulty_struct_ = -1;
};

}  // namespace kiln::ir

#endif  // KILN_INPUTS_KILN_IR_TYPES_H_
