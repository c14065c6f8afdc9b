#include "core/builtins/signature.h"

#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::builtins {
namespace {

using llvm::Type;

// A number or void, after its modifiers. Null for any other type.
Type* ParseBase(llvm::StringRef& text, llvm::LLVMContext& context) {
  const llvm::StringRef modifiers =
      text.take_front(text.find_first_not_of("SULWZON"));
  text = text.drop_front(modifiers.size());
  if (text.empty()) return nullptr;
  const char letter = text.front();
  text = text.drop_front();
  switch (letter) {
    case 'v':
      return Type::getVoidTy(context);
    case 'b':
      return Type::getInt1Ty(context);
    case 'c':
      return Type::getInt8Ty(context);
    case 's':
      return Type::getInt16Ty(context);
    case 'i':
      if (modifiers.count('L') == 3) return Type::getInt128Ty(context);
      return modifiers.find_first_of("LWO") == llvm::StringRef::npos
                 ? Type::getInt32Ty(context)
                 : Type::getInt64Ty(context);
    case 'z':
      return Type::getInt64Ty(context);
    case 'h':
    case 'x':
      return Type::getHalfTy(context);
    case 'y':
      return Type::getBFloatTy(context);
    case 'f':
      return Type::getFloatTy(context);
    case 'd':
      return modifiers.empty() ? Type::getDoubleTy(context) : nullptr;
    default:
      return nullptr;
  }
}

Type* ParseType(llvm::StringRef& text, llvm::LLVMContext& context) {
  unsigned length = 0;
  if (text.consume_front("V") || text.consume_front("E")) {
    text.consumeInteger(10, length);
  }
  Type* type = ParseBase(text, context);
  if (type == nullptr) return nullptr;
  if (length > 0) type = llvm::FixedVectorType::get(type, length);
  for (;;) {
    text = text.ltrim("CDR");  // const, volatile and restrict
    if (!text.consume_front("*")) return type;
    unsigned space = 0;
    if (text.consumeInteger(10, space)) space = 0;
    type = llvm::PointerType::get(context, space);
  }
}

v1::Scalar ScalarOf(Type* type) {
  if (type->isHalfTy()) return v1::SCALAR_F16;
  if (type->isBFloatTy()) return v1::SCALAR_BF16;
  if (type->isFloatTy()) return v1::SCALAR_F32;
  if (type->isDoubleTy()) return v1::SCALAR_F64;
  v1::Scalar scalar = v1::SCALAR_UNSPECIFIED;
  if (type->isIntegerTy()) {
    v1::Scalar_Parse(Format("SCALAR_I{0}", type->getIntegerBitWidth()),
                     &scalar);
  }
  return scalar;
}

v1::Space SpaceOf(Type* pointer, const LoweringTraits& traits) {
  const unsigned space = pointer->getPointerAddressSpace();
  if (space == 0) return v1::SPACE_GENERIC;
  if (space == traits.global_space) return v1::SPACE_GLOBAL;
  if (space == traits.shared_space) return v1::SPACE_SHARED;
  if (space == traits.constant_space) return v1::SPACE_CONSTANT;
  if (space == traits.private_space) return v1::SPACE_PRIVATE;
  return v1::SPACE_UNSPECIFIED;
}

// "f32" for "SCALAR_F32".
std::string ShortName(llvm::StringRef enumerator) {
  return enumerator.split('_').second.lower();
}

}  // namespace

std::optional<Signature> ParseClangSignature(std::string_view text,
                                             llvm::LLVMContext& context) {
  llvm::StringRef rest = text;
  rest.consume_back(".");
  Type* result = ParseType(rest, context);
  if (result == nullptr) return std::nullopt;
  llvm::SmallVector<Type*> parameters;
  llvm::SmallBitVector immediate;
  while (!rest.empty()) {
    // "I" may stand before or after the sign.
    immediate.push_back(rest.consume_front("I") || rest.consume_front("UI"));
    Type* parameter = ParseType(rest, context);
    if (parameter == nullptr || parameter->isVoidTy()) return std::nullopt;
    parameters.push_back(parameter);
  }
  return Signature{llvm::FunctionType::get(result, parameters, false),
                   immediate};
}

std::optional<v1::Type> ToKilnType(Type* type, const LoweringTraits& traits) {
  v1::Type result;
  if (type->isPointerTy()) {
    result.set_pointer(SpaceOf(type, traits));
    if (result.pointer() == v1::SPACE_UNSPECIFIED) return std::nullopt;
    return result;
  }
  const v1::Scalar scalar = ScalarOf(type->getScalarType());
  if (scalar == v1::SCALAR_UNSPECIFIED) return std::nullopt;
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    if (vector->getNumElements() < 2) return std::nullopt;
    result.mutable_vector()->set_element(scalar);
    result.mutable_vector()->set_length(vector->getNumElements());
  } else {
    result.set_scalar(scalar);
  }
  return result;
}

std::string TypeName(Type* type, const LoweringTraits& traits) {
  if (type->isVoidTy()) return "nothing";
  if (type->isStructTy()) {
    const auto names = llvm::map_to_vector(
        type->subtypes(), [&](Type* each) { return TypeName(each, traits); });
    return "{" + llvm::join(names, ", ") + "}";
  }
  if (type->isArrayTy()) {
    return Format("[{0} x {1}]", type->getArrayNumElements(),
                  TypeName(type->getArrayElementType(), traits));
  }
  const std::optional<v1::Type> known = ToKilnType(type, traits);
  if (!known) return Printed(*type);
  if (known->has_pointer()) {
    return ShortName(v1::Space_Name(known->pointer())) + " pointer";
  }
  if (known->has_scalar()) return ShortName(v1::Scalar_Name(known->scalar()));
  return Format("<{0} x {1}>", known->vector().length(),
                TypeName(type->getScalarType(), traits));
}

std::string SignatureName(llvm::ArrayRef<Expected> expected) {
  const auto names = llvm::map_to_vector(
      expected.drop_front(), [](const Expected& each) { return each.name; });
  return Format("({0}) -> {1}", llvm::join(names, ", "), expected[0].name);
}

llvm::SmallVector<Expected> Expect(llvm::FunctionType* type,
                                   const LoweringTraits& traits) {
  llvm::SmallVector<Expected> expected;
  for (Type* each : type->subtypes()) {
    expected.push_back({each, TypeName(each, traits)});
  }
  return expected;
}

absl::Status CheckCall(std::string_view callee,
                       llvm::ArrayRef<Expected> expected,
                       llvm::FunctionType* call, const LoweringTraits& traits) {
  const auto fail = [&](const std::string& fault) {
    return absl::InvalidArgumentError(
        Format("{0}; its signature is {1}", fault, SignatureName(expected)));
  };
  const size_t count = expected.size() - 1;
  if (call->getNumParams() != count) {
    return fail(Format("{0} takes {1} operand{2}, but is given {3}", callee,
                       count, count == 1 ? "" : "s", call->getNumParams()));
  }
  for (size_t i = 0; i < expected.size(); ++i) {
    Type* found = call->getContainedType(i);
    if (expected[i].type == nullptr ? !found->isVoidTy()
                                    : expected[i].type == found) {
      continue;
    }
    if (i > 0) {
      return fail(Format("operand {0} of {1} must be {2}, but is {3}", i,
                         callee, expected[i].name, TypeName(found, traits)));
    }
    return fail(
        Format("{0} returns {1}, but the operation's type is {2}", callee,
               expected[i].name,
               found->isVoidTy() ? "not set" : TypeName(found, traits)));
  }
  return absl::OkStatus();
}

absl::Status CheckImmediates(std::string_view callee,
                             const llvm::SmallBitVector& immediate,
                             llvm::ArrayRef<llvm::Value*> arguments) {
  for (const unsigned i : immediate.set_bits()) {
    if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(arguments[i])) continue;
    return absl::InvalidArgumentError(
        Format("operand {0} of {1} must be an immediate (the result of an "
               "OP_CONSTANT), but is {2}",
               i + 1, callee,
               llvm::isa<llvm::UndefValue>(arguments[i]) ? "undefined"
                                                         : "a variable"));
  }
  return absl::OkStatus();
}

}  // namespace kiln::builtins
