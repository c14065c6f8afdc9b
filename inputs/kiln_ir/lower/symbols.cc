#include "inputs/kiln_ir/lower/symbols.h"

#include <algorithm>

#include "core/text.h"
#include "llvm/IR/Module.h"

namespace kiln::lower {
namespace {

// One variable stands for all dynamic ones: LLVM would take two to be apart.
constexpr llvm::StringLiteral kDynamicShared = "kiln$dynamic_shared";

void SetLinkage(llvm::GlobalObject& object, bool visible) {
  if (visible) {
    object.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  } else {
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace

Symbols::Symbols(const v1::IrModule& source, llvm::Module& module, Types& types,
                 const Lowering& target,
                 llvm::CallingConv::ID kernel_convention)
    : module_(module),
      types_(types),
      target_(target),
      kernel_convention_(kernel_convention) {
  for (int i = 0; i < source.functions_size(); ++i) {
    symbols_[source.functions(i).name()] = {.function = &source.functions(i),
                                            .index = i};
  }
  for (int i = 0; i < source.globals_size(); ++i) {
    symbols_[source.globals(i).name()] = {.global = &source.globals(i),
                                          .index = i};
  }
}

llvm::GlobalObject* Symbols::Get(const std::string& name) {
  Symbol& symbol = symbols_.find(name)->second;
  if (symbol.lowered == nullptr) {
    symbol.lowered = symbol.function != nullptr ? Declare(*symbol.function)
                                                : Declare(*symbol.global);
    waiting_.push_back(&symbol);
    declared_.push_back(&symbol);
  }
  return symbol.lowered;
}

int Symbols::NextFunction() {
  while (!waiting_.empty()) {
    const Symbol& symbol = *waiting_.front();
    waiting_.pop_front();
    if (symbol.function != nullptr) {
      if (!symbol.function->blocks().empty()) return symbol.index;
    } else if (symbol.global->space() != v1::SPACE_SHARED) {
      auto& variable = llvm::cast<llvm::GlobalVariable>(*symbol.lowered);
      variable.setInitializer(
          Lower(symbol.global->initializer(), variable.getValueType()));
    }
  }
  return -1;
}

absl::Status Symbols::Name(const ir::Source& source, Diagnostics& diagnostics) {
  for (const Symbol* symbol : declared_) {
    llvm::GlobalObject& object = *symbol->lowered;
    if (object.hasName()) continue;
    const bool is_function = symbol->function != nullptr;
    const std::string& name =
        is_function ? symbol->function->name() : symbol->global->name();
    llvm::GlobalValue* called = module_.getNamedValue(name);
    if (called != nullptr && object.isDeclaration() &&
        called->getValueType() == object.getValueType()) {
      object.replaceAllUsesWith(called);
      object.eraseFromParent();
      continue;
    }
    const bool hides_library =
        !object.isDeclaration() && name.starts_with("__");
    if (!object.hasLocalLinkage() && (called != nullptr || hides_library)) {
      return source.Error(codes::kInvalidKilnIr,
                          is_function ? ir::Location{.function = symbol->index}
                                      : ir::Location{.global = symbol->index},
                          Format("the name '{0}' belongs to the target's "
                                 "runtime or device library",
                                 name),
                          diagnostics);
    }
    object.setName(name);
  }
  return absl::OkStatus();
}

bool Symbols::IsPassedInMemory(llvm::Type* type) {
  return type->isAggregateType() || type->isVectorTy() ||
         type->isIntegerTy(128);
}

llvm::GlobalObject* Symbols::Declare(const v1::Function& source) {
  llvm::LLVMContext& context = module_.getContext();
  const LoweringTraits& traits = target_.traits();
  llvm::SmallVector<llvm::Type*> types;
  llvm::SmallVector<llvm::AttributeSet> attributes;
  for (const v1::Parameter& parameter : source.parameters()) {
    llvm::Type* type = types_.Lower(parameter.type());
    llvm::AttrBuilder builder(context);
    if (parameter.no_alias()) builder.addAttribute(llvm::Attribute::NoAlias);
    if (source.kernel()) builder.addAttribute(llvm::Attribute::NoUndef);
    if (source.kernel() && (parameter.by_address() || IsPassedInMemory(type))) {
      // Only so can the alignment be stated. NVIDIA's parameter block may start
      // at any multiple of 16, so a greater one would give offsets that depend
      // on the chip. Bytes keep LLVM from raising it again.
      constexpr llvm::Align kMost = llvm::Align::Constant<16>();
      const llvm::Align natural = types_.AlignmentOf(type);
      if (natural > kMost) {
        type = llvm::ArrayType::get(
            llvm::Type::getInt8Ty(context),
            module_.getDataLayout().getTypeAllocSize(type));
      }
      builder.addTypeAttr(traits.parameter_attribute, type);
      builder.addAlignmentAttr(
          std::max(std::min(natural, kMost),
                   llvm::MaybeAlign(parameter.alignment_bytes()).valueOrOne()));
      builder.addAttribute(llvm::Attribute::ReadOnly);
      type = llvm::PointerType::get(context, traits.parameter_space);
    }
    types.push_back(type);
    attributes.push_back(llvm::AttributeSet::get(context, builder));
  }
  auto* type =
      llvm::FunctionType::get(types_.Lower(source.result()), types, false);
  llvm::Function* function = llvm::Function::Create(
      type, llvm::GlobalValue::ExternalLinkage, "", module_);
  function->setAttributes(
      llvm::AttributeList::get(context, {}, {}, attributes));
  function->setDoesNotThrow();
  // Until the optimizer has seen that it holds no barrier or wave operation.
  function->setConvergent();
  if (source.blocks().empty()) return function;
  SetLinkage(*function, source.kernel() || source.exported());
  if (source.no_inline()) function->addFnAttr(llvm::Attribute::NoInline);
  if (source.kernel()) {
    function->setCallingConv(kernel_convention_);
    function->setDoesNotRecurse();
    for (llvm::Argument& parameter : function->args()) {
      if (parameter.hasPointeeInMemoryValueAttr())
        target_.KeepInPlace(parameter);
    }
  }
  target_.AnnotateFunction(*function, source);
  return function;
}

llvm::GlobalObject* Symbols::Declare(const v1::Global& source) {
  llvm::Type* type = types_.Lower(source.type());
  const llvm::Align alignment =
      std::max(types_.AlignmentOf(type),
               llvm::MaybeAlign(source.alignment_bytes()).valueOrOne());
  if (llvm::GlobalVariable* earlier =
          source.dynamic() ? module_.getNamedGlobal(kDynamicShared) : nullptr) {
    earlier->setAlignment(
        std::max(alignment, earlier->getAlign().valueOrOne()));
    return earlier;
  }
  auto* variable = new llvm::GlobalVariable(
      module_, source.dynamic() ? llvm::ArrayType::get(type, 0) : type,
      /*isConstant=*/source.space() == v1::SPACE_CONSTANT,
      llvm::GlobalValue::ExternalLinkage, /*Initializer=*/nullptr, "",
      /*InsertBefore=*/nullptr, llvm::GlobalValue::NotThreadLocal,
      types_.Pointer(source.space())->getAddressSpace(),
      /*isExternallyInitialized=*/source.exported());
  variable->setAlignment(alignment);
  if (source.dynamic()) {
    variable->setName(kDynamicShared);
    return variable;
  }
  if (source.space() == v1::SPACE_SHARED) {
    variable->setInitializer(llvm::UndefValue::get(type));
  }
  SetLinkage(*variable, source.exported());
  return variable;
}

llvm::Constant* Symbols::Lower(const v1::Constant& constant, llvm::Type* type) {
  switch (constant.kind_case()) {
    case v1::Constant::kInteger:
      return llvm::ConstantInt::get(
          type, llvm::APInt(64, constant.integer(), /*isSigned=*/true)
                    .sextOrTrunc(type->getIntegerBitWidth()));
    case v1::Constant::kReal:
      return llvm::ConstantFP::get(type, constant.real());
    case v1::Constant::kBits: {
      llvm::APInt bits;
      llvm::StringRef(constant.bits()).drop_front(2).getAsInteger(16, bits);
      return llvm::ConstantExpr::getBitCast(
          llvm::ConstantInt::get(module_.getContext(),
                                 bits.zextOrTrunc(type->getScalarSizeInBits())),
          type);
    }
    case v1::Constant::kSymbol:
      return llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(
          Get(constant.symbol()), type);
    case v1::Constant::kList:
      return LowerList(constant.list(), type);
    case v1::Constant::kData: {
      llvm::Type* element = type->getContainedType(0);
      const size_t bytes = element->getScalarSizeInBits() / 8;
      const size_t count = constant.data().size() / bytes;
      if (type->isVectorTy()) {
        return llvm::ConstantDataVector::getRaw(constant.data(), count,
                                                element);
      }
      if (!element->isIntegerTy(128)) {
        return llvm::ConstantDataArray::getRaw(constant.data(), count, element);
      }
      std::vector<llvm::Constant*> elements;
      for (size_t i = 0; i < count; ++i) {
        llvm::APInt number(128, 0);
        llvm::LoadIntFromMemory(
            number,
            reinterpret_cast<const uint8_t*>(&constant.data()[i * bytes]),
            bytes);
        elements.push_back(llvm::ConstantInt::get(element, number));
      }
      return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type),
                                      elements);
    }
    case v1::Constant::kUndefined:
    case v1::Constant::KIND_NOT_SET:
      break;
  }
  return types_.Null(type);
}

llvm::Constant* Symbols::LowerList(const v1::ConstantList& list,
                                   llvm::Type* type) {
  std::vector<llvm::Constant*> elements;
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (llvm::Type* field : record->elements())
      elements.push_back(types_.Null(field));
    for (int i = 0; i < list.elements_size(); ++i) {
      const unsigned field = types_.FieldsOf(record)[i];
      elements[field] = Lower(list.elements(i), record->getElementType(field));
    }
    return llvm::ConstantStruct::get(record, elements);
  }
  for (const v1::Constant& element : list.elements()) {
    elements.push_back(Lower(element, type->getContainedType(0)));
  }
  if (type->isVectorTy()) return llvm::ConstantVector::get(elements);
  return llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(type), elements);
}

}  // namespace kiln::lower
