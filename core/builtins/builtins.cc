#include "core/builtins/builtins.h"

#include <optional>
#include <string>

#include "core/builtins/intrinsic.h"
#include "core/builtins/requirement.h"
#include "core/builtins/signature.h"
#include "core/builtins/unknown_name.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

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

// Nothing if it has a type that Kiln IR lacks.
std::optional<v1::Builtin> Describe(llvm::SmallVector<Expected> expected,
                                    const llvm::SmallBitVector& immediate,
                                    const LoweringTraits& traits) {
  v1::Builtin builtin;
  bool is_callable = true;
  const auto convert = [&](Type* type) {
    const std::optional<v1::Type> known = ToKilnType(type, traits);
    is_callable &= known.has_value();
    return known.value_or(v1::Type());
  };
  if (Type* result = expected[0].type;
      llvm::isa_and_present<llvm::StructType>(result)) {
    for (Type* field : result->subtypes())
      *builtin.add_result_fields() = convert(field);
  } else if (result != nullptr && !result->isVoidTy()) {
    *builtin.mutable_result() = convert(result);
  }
  for (auto [i, each] : llvm::enumerate(llvm::drop_begin(expected))) {
    v1::BuiltinParameter& parameter = *builtin.add_parameters();
    if (each.type != nullptr) *parameter.mutable_type() = convert(each.type);
    parameter.set_immediate(immediate[i]);
    if (immediate[i]) each.name = "immediate " + each.name;
  }
  if (!is_callable) return std::nullopt;
  builtin.set_overloaded(llvm::any_of(
      expected, [](const Expected& each) { return each.type == nullptr; }));
  const std::string signature = SignatureName(expected);
  llvm::StringRef shown = signature;
  shown.consume_back(" -> nothing");
  builtin.set_signature(shown.str());
  return builtin;
}

std::optional<v1::Builtin> DescribeIntrinsic(const Offer& offer,
                                             llvm::Intrinsic::ID id,
                                             const llvm::Module& module) {
  const llvm::StringRef name = llvm::Intrinsic::getBaseName(id);
  // The rows for an overloaded one expect a suffix.
  const std::string requirement = RequirementOf(
      offer.chip.catalog,
      name.str() + (llvm::Intrinsic::isOverloaded(id) ? ".any" : ""), id,
      nullptr);
  if (!Unmet(requirement, offer.chip.has_feature).empty()) return std::nullopt;
  const LoweringTraits& traits = offer.target.traits();
  const auto expected = ExpectOfIntrinsic(id, module, traits);
  // Which operands are immediates does not depend on their types.
  Type* any = Type::getInt32Ty(module.getContext());
  const auto types = llvm::map_to_vector(expected, [&](const Expected& each) {
    return each.type != nullptr ? each.type : any;
  });
  std::optional<v1::Builtin> builtin = Describe(
      expected,
      ImmediatesOf(id, llvm::FunctionType::get(
                           types[0], llvm::ArrayRef(types).drop_front(),
                           /*isVarArg=*/false)),
      traits);
  if (builtin) {
    builtin->set_name(name.str());
    builtin->set_required_features(requirement);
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

std::vector<v1::Builtin> ListBuiltins(const Offer& offer,
                                      std::string_view triple) {
  llvm::LLVMContext context;
  llvm::Module module("", context);
  module.setDataLayout(
      llvm::Triple(llvm::StringRef(triple)).computeDataLayout());
  const Catalog& catalog = offer.chip.catalog;
  const LoweringTraits& traits = offer.target.traits();
  std::vector<v1::Builtin> builtins;
  llvm::DenseSet<llvm::Intrinsic::ID> covered;
  for (const Entry& entry : catalog.entries()) {
    const auto resolved = Resolve(offer, entry, module.getContext());
    if (!resolved) continue;
    covered.insert(resolved->recipe.intrinsic);
    if (!Unmet(entry.requirement, offer.chip.has_feature).empty()) continue;
    const auto& [type, immediate] = resolved->signature;
    if (auto builtin = Describe(Expect(type, traits), immediate, traits)) {
      builtin->set_name(std::string(entry.name));
      builtin->set_required_features(entry.requirement);
      builtins.push_back(*std::move(builtin));
    }
  }
  for (llvm::Intrinsic::ID id = 1; id < llvm::Intrinsic::num_intrinsics; ++id) {
    if (covered.contains(id) ||
        !catalog.OwnsIntrinsic(llvm::Intrinsic::getBaseName(id)))
      continue;
    if (auto builtin = DescribeIntrinsic(offer, id, module))
      builtins.push_back(*std::move(builtin));
  }
  return builtins;
}

}  // namespace kiln::builtins
