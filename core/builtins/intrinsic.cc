#include "core/builtins/intrinsic.h"

#include <string>

#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

namespace kiln::builtins {
namespace {

using llvm::Type;
using llvm::Value;
using Descriptor = llvm::Intrinsic::IITDescriptor;

// Reads an intrinsic's table of types, the result's first. LLVM's own reader
// needs the overloaded types to be known.
class TypeReader {
 public:
  TypeReader(llvm::Intrinsic::ID id, llvm::LLVMContext& context,
             const LoweringTraits& traits)
      : context_(context), traits_(traits) {
    llvm::Intrinsic::getIntrinsicInfoTableEntries(id, table_);
  }

  llvm::SmallVector<Expected> ReadAll() {
    llvm::SmallVector<Expected> all;
    while (next_ < table_.size()) all.push_back(Read());
    return all;
  }

 private:
  Expected Fixed(Type* type) const { return {type, TypeName(type, traits_)}; }

  Expected Read() {
    const Descriptor entry = table_[next_++];
    switch (entry.Kind) {
      case Descriptor::Void:
        return Fixed(Type::getVoidTy(context_));
      case Descriptor::Token:
        return Fixed(Type::getTokenTy(context_));
      case Descriptor::Metadata:
        return Fixed(Type::getMetadataTy(context_));
      case Descriptor::Half:
        return Fixed(Type::getHalfTy(context_));
      case Descriptor::BFloat:
        return Fixed(Type::getBFloatTy(context_));
      case Descriptor::Float:
        return Fixed(Type::getFloatTy(context_));
      case Descriptor::Double:
        return Fixed(Type::getDoubleTy(context_));
      case Descriptor::Integer:
        return Fixed(Type::getIntNTy(context_, entry.Integer_Width));
      case Descriptor::Pointer:
        return Fixed(
            llvm::PointerType::get(context_, entry.Pointer_AddressSpace));
      case Descriptor::Vector: {
        Type* element = Read().type;
        if (element == nullptr) return {nullptr, "a vector"};
        return Fixed(llvm::VectorType::get(element, entry.Vector_Width));
      }
      case Descriptor::Struct:
        return ReadStruct(entry.Struct_NumElements);
      case Descriptor::Argument:
        return {nullptr, OverloadName(entry)};
      case Descriptor::SameVecWidthArgument:
        return {nullptr, Read().name + " or a vector of it"};
      default:
        return {nullptr, "a type that follows from the others"};
    }
  }

  Expected ReadStruct(unsigned count) {
    llvm::SmallVector<Type*> types;
    llvm::SmallVector<std::string> names;
    for (unsigned i = 0; i < count; ++i) {
      Expected field = Read();
      types.push_back(field.type);
      names.push_back(std::move(field.name));
    }
    if (llvm::is_contained(types, nullptr)) {
      return {nullptr, "{" + llvm::join(names, ", ") + "}"};
    }
    return Fixed(llvm::StructType::get(context_, types));
  }

  static std::string OverloadName(const Descriptor& entry) {
    const char letter = static_cast<char>('A' + entry.getArgumentNumber());
    switch (entry.getArgumentKind()) {
      case Descriptor::AK_AnyInteger:
        return Format("any integer {0}", letter);
      case Descriptor::AK_AnyFloat:
        return Format("any float {0}", letter);
      case Descriptor::AK_AnyVector:
        return Format("any vector {0}", letter);
      case Descriptor::AK_AnyPointer:
        return Format("any pointer {0}", letter);
      case Descriptor::AK_MatchType:
        return std::string(1, letter);
      default:
        return Format("any type {0}", letter);
    }
  }

  llvm::LLVMContext& context_;
  const LoweringTraits& traits_;
  llvm::SmallVector<Descriptor> table_;
  size_t next_ = 0;
};

llvm::Function* Declare(llvm::Module& module, llvm::Intrinsic::ID id,
                        llvm::FunctionType* type) {
  llvm::SmallVector<Type*> overloads;
  llvm::Intrinsic::getIntrinsicSignature(id, type, overloads);
  return llvm::Intrinsic::getOrInsertDeclaration(&module, id, overloads);
}

// The verifier takes only whole functions, so it is shown one that holds
// nothing but this call. Returns its first complaint, if it has one.
std::string VerifierComplaint(const llvm::Function& caller,
                              llvm::Intrinsic::ID id, llvm::FunctionType* type,
                              llvm::ArrayRef<Value*> arguments) {
  llvm::LLVMContext& context = caller.getContext();
  llvm::Module module("", context);
  module.setTargetTriple(caller.getParent()->getTargetTriple());
  llvm::Function* function = llvm::Function::Create(
      llvm::FunctionType::get(Type::getVoidTy(context), type->params(), false),
      llvm::Function::ExternalLinkage, "f", module);
  llvm::SmallVector<Value*> operands(arguments);
  for (unsigned i = 0; i < operands.size(); ++i) {
    if (!llvm::isa<llvm::ConstantData>(operands[i])) {
      operands[i] = function->getArg(i);
    }
  }
  Builder b(llvm::BasicBlock::Create(context, "", function));
  b.CreateCall(Declare(module, id, type), operands);
  b.CreateUnreachable();
  std::string report;
  llvm::raw_string_ostream stream(report);
  llvm::verifyFunction(*function, &stream);
  return report.substr(0, report.find('\n'));
}

}  // namespace

llvm::FunctionType* TypeOfCall(Type* result, llvm::ArrayRef<Value*> arguments) {
  return llvm::FunctionType::get(
      result, llvm::map_to_vector(arguments, std::mem_fn(&Value::getType)),
      false);
}

llvm::SmallBitVector ImmediatesOf(llvm::Intrinsic::ID id,
                                  llvm::FunctionType* type) {
  const llvm::AttributeList attributes =
      llvm::Intrinsic::getAttributes(type->getContext(), id, type);
  llvm::SmallBitVector immediate;
  for (unsigned i = 0; i < type->getNumParams(); ++i)
    immediate.push_back(attributes.hasParamAttr(i, llvm::Attribute::ImmArg));
  return immediate;
}

std::optional<Signature> IntrinsicSignature(llvm::Intrinsic::ID id,
                                            llvm::FunctionType* wanted) {
  llvm::LLVMContext& context = wanted->getContext();
  Signature signature = {wanted};
  if (llvm::SmallVector<Type*> overloads; !llvm::Intrinsic::isOverloaded(id)) {
    signature.type = llvm::Intrinsic::getType(context, id);
  } else if (!llvm::Intrinsic::getIntrinsicSignature(id, wanted, overloads)) {
    return std::nullopt;
  }
  signature.immediate = ImmediatesOf(id, signature.type);
  return signature;
}

absl::StatusOr<Value*> EmitIntrinsic(Builder& b, std::string_view callee,
                                     llvm::Intrinsic::ID id,
                                     const Signature& signature,
                                     llvm::ArrayRef<Value*> arguments) {
  llvm::Function& caller = *b.GetInsertBlock()->getParent();
  if (signature.immediate.any() || llvm::Intrinsic::isOverloaded(id)) {
    const std::string complaint =
        VerifierComplaint(caller, id, signature.type, arguments);
    if (!complaint.empty()) {
      return absl::InvalidArgumentError(
          Format("{0} cannot take these operands: {1}", callee, complaint));
    }
  }
  return b.CreateCall(Declare(*caller.getParent(), id, signature.type),
                      arguments);
}

llvm::SmallVector<Expected> ExpectOfIntrinsic(llvm::Intrinsic::ID id,
                                              const llvm::Module& module,
                                              const LoweringTraits& traits) {
  llvm::SmallVector<Expected> expected =
      TypeReader(id, module.getContext(), traits).ReadAll();
  for (auto& [type, name] : expected) {
    if (type != nullptr && type->isPointerTy() && !ToKilnType(type, traits)) {
      type = module.getDataLayout().getIntPtrType(type);
      name = TypeName(type, traits);
    }
  }
  return expected;
}

absl::StatusOr<Value*> CallIntrinsic(Builder& b, const LoweringTraits& traits,
                                     std::string_view name,
                                     llvm::Intrinsic::ID id, Type* result,
                                     llvm::ArrayRef<Value*> arguments) {
  llvm::Module& module = *b.GetInsertBlock()->getModule();
  const llvm::SmallVector<Expected> declared =
      TypeReader(id, b.getContext(), traits).ReadAll();
  const llvm::SmallVector<Expected> expected =
      ExpectOfIntrinsic(id, module, traits);
  KILN_RETURN_IF_ERROR(
      CheckCall(name, expected, TypeOfCall(result, arguments), traits));

  llvm::SmallVector<Value*> operands(arguments);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (Type* type = declared[i + 1].type) {
      operands[i] = b.CreateBitOrPointerCast(operands[i], type);
    }
  }
  llvm::FunctionType* call = TypeOfCall(
      declared[0].type != nullptr ? declared[0].type : result, operands);
  const std::optional<Signature> signature = IntrinsicSignature(id, call);
  if (!signature || signature->type != call) {
    return absl::InvalidArgumentError(
        Format("the signature of {0} is {1}, but it is called as {2}", name,
               SignatureName(expected),
               SignatureName(Expect(TypeOfCall(result, arguments), traits))));
  }
  if (name != std::string_view(llvm::Intrinsic::getBaseName(id))) {
    const std::string_view full = Declare(module, id, call)->getName();
    if (name != full) {
      return absl::InvalidArgumentError(Format(
          "the suffix of {0} does not fit the types of the call, which make it "
          "{1}; the suffix may be left out",
          name, full));
    }
  }
  KILN_RETURN_IF_ERROR(CheckImmediates(name, signature->immediate, operands));
  KILN_ASSIGN_OR_RETURN(Value * value,
                        EmitIntrinsic(b, name, id, *signature, operands));
  return b.CreateBitOrPointerCast(value, result);
}

}  // namespace kiln::builtins
