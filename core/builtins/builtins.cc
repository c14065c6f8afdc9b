#include "core/builtins/builtins.h"

#include <optional>
#include <string>

#include "core/builtins/intrinsic.h"
#include "core/builtins/requirement.h"
#include "core/builtins/signature.h"
#include "core/builtins/unknown_name.h"
#include "core/status_macros.h"
#include "core/text.h"

namespace kiln::builtins {
namespace {

using llvm::Type;
using llvm::Value;

// A builtin that Kiln can lower.
struct Resolved {
  Signature signature;
  Recipe recipe;
  // Of the recipe's intrinsic, if it has one.
  std::optional<Signature> intrinsic;
};

// clang's types differ from an intrinsic's where C has none that fits, as with
// integers for bf16, and it returns two like values as a vector. No conversion
// loses a bit.
bool Convertible(Type* from, Type* to) {
  auto* record = llvm::dyn_cast<llvm::StructType>(from);
  if (record != nullptr && record->containsHomogeneousTypes() &&
      llvm::VectorType::isValidElementType(record->getElementType(0))) {
    return to == llvm::FixedVectorType::get(record->getElementType(0),
                                            record->getNumElements());
  }
  return from == to || llvm::CastInst::isBitCastable(from, to);
}

Value* Convert(Builder& b, Value* value, Type* to) {
  if (!value->getType()->isStructTy()) return b.CreateBitCast(value, to);
  Value* vector = llvm::PoisonValue::get(to);
  for (unsigned i = 0; i < value->getType()->getStructNumElements(); ++i) {
    vector = b.CreateInsertElement(vector, b.CreateExtractValue(value, i), i);
  }
  return vector;
}

std::optional<Resolved> Resolve(const Offer& offer, const Entry& entry,
                                llvm::LLVMContext& context) {
  std::optional<Signature> signature =
      ParseClangSignature(entry.signature, context);
  if (!signature) return std::nullopt;
  llvm::FunctionType* type = signature->type;
  for (Type* each : type->subtypes()) {
    if (!each->isVoidTy() && !ToKilnType(each, offer.target.traits())) {
      return std::nullopt;
    }
  }
  const Recipe recipe = offer.chip.catalog.RecipeOf(entry);
  if (recipe.emit != nullptr) return Resolved{*signature, recipe};
  if (recipe.intrinsic == llvm::Intrinsic::not_intrinsic) return std::nullopt;

  const std::optional<Signature> intrinsic =
      IntrinsicSignature(recipe.intrinsic, type);
  if (!intrinsic ||
      !Convertible(intrinsic->type->getReturnType(), type->getReturnType()) ||
      !llvm::equal(type->params(), intrinsic->type->params(), Convertible)) {
    return std::nullopt;
  }
  signature->immediate |= intrinsic->immediate;
  return Resolved{*signature, recipe, intrinsic};
}

absl::Status RefuseIf(const std::string& why_missing) {
  return why_missing.empty() ? absl::OkStatus()
                             : absl::FailedPreconditionError(why_missing);
}

absl::Status NotOffered(const Catalog& catalog, const Entry& entry) {
  const llvm::Intrinsic::ID id = catalog.RecipeOf(entry).intrinsic;
  return absl::UnimplementedError(Format(
      "{0} is a builtin of clang's that Kiln IR does not offer; call the "
      "intrinsic by its name, {1}",
      entry.name,
      id == llvm::Intrinsic::not_intrinsic
          ? Format("which starts with llvm.{0}.", catalog.prefix())
          : llvm::Intrinsic::getBaseName(id).str()));
}

absl::StatusOr<Value*> CallEntry(const Offer& offer, const Entry& entry,
                                 const Call& call) {
  KILN_RETURN_IF_ERROR(
      RefuseIf(WhyMissing(offer.chip, entry.name, entry.requirement)));
  const std::optional<Resolved> builtin =
      Resolve(offer, entry, call.b.getContext());
  if (!builtin) return NotOffered(offer.chip.catalog, entry);

  const auto& [signature, recipe, intrinsic] = *builtin;
  llvm::FunctionType* found = TypeOfCall(call.result, call.arguments);
  if (found != signature.type) {
    const LoweringTraits& traits = offer.target.traits();
    return CheckCall(entry.name, Expect(signature.type, traits), found, traits);
  }
  KILN_RETURN_IF_ERROR(
      CheckImmediates(entry.name, signature.immediate, call.arguments));
  if (!intrinsic) return recipe.emit(call);

  llvm::SmallVector<Value*> operands;
  for (const auto [argument, type] :
       llvm::zip(call.arguments, intrinsic->type->params())) {
    operands.push_back(Convert(call.b, argument, type));
  }
  KILN_ASSIGN_OR_RETURN(Value * value,
                        EmitIntrinsic(call.b, entry.name, recipe.intrinsic,
                                      *intrinsic, operands));
  return Convert(call.b, value, call.result);
}

v1::Builtin Describe(const Entry& entry, const Signature& signature,
                     const LoweringTraits& traits) {
  v1::Builtin builtin;
  builtin.set_name(std::string(entry.name));
  builtin.set_required_features(entry.requirement);
  if (auto result = ToKilnType(signature.type->getReturnType(), traits)) {
    *builtin.mutable_result() = *std::move(result);
  }
  for (const auto [i, type] : llvm::enumerate(signature.type->params())) {
    v1::BuiltinParameter& parameter = *builtin.add_parameters();
    *parameter.mutable_type() = ToKilnType(type, traits).value_or(v1::Type());
    parameter.set_immediate(signature.immediate[i]);
  }
  return builtin;
}

}  // namespace

absl::StatusOr<Value*> CallBuiltin(const Offer& offer, Builder& b,
                                   std::string_view name, Type* result,
                                   llvm::ArrayRef<Value*> arguments) {
  if (const Entry* entry = offer.chip.catalog.Find(name)) {
    return CallEntry(offer, *entry, {b, offer.target, name, result, arguments});
  }
  const llvm::Intrinsic::ID id = offer.chip.catalog.OwnsIntrinsic(name)
                                     ? llvm::Intrinsic::lookupIntrinsicID(name)
                                     : llvm::Intrinsic::not_intrinsic;
  if (id == llvm::Intrinsic::not_intrinsic) {
    return absl::NotFoundError(
        ExplainUnknownName(offer.chip.catalog, offer.chip.name, name));
  }
  KILN_RETURN_IF_ERROR(RefuseIf(
      WhyMissing(offer.chip, name, id, TypeOfCall(result, arguments))));
  return CallIntrinsic(b, offer.target.traits(), name, id, result, arguments);
}

std::vector<v1::Builtin> ListBuiltins(const Offer& offer) {
  llvm::LLVMContext context;
  std::vector<v1::Builtin> builtins;
  for (const Entry& entry : offer.chip.catalog.entries()) {
    if (!Unmet(entry.requirement, offer.chip.has_feature).empty()) continue;
    if (const auto builtin = Resolve(offer, entry, context)) {
      builtins.push_back(
          Describe(entry, builtin->signature, offer.target.traits()));
    }
  }
  return builtins;
}

}  // namespace kiln::builtins
