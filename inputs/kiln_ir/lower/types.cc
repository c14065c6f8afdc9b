#include "inputs/kiln_ir/lower/types.h"

#include <algorithm>
#include <utility>

#include "llvm/IR/Module.h"

namespace kiln::lower {

Types::Types(const v1::IrModule& source, llvm::Module& module,
             const Lowering& target)
    : module_(module), target_(target), traits_(target.traits()) {
  for (const v1::Struct& record : source.structs())
    sources_[record.name()] = &record;
}

llvm::Type* Types::Lower(const v1::Type& type) {
  switch (type.kind_case()) {
    case v1::Type::kScalar:
      return Scalar(type.scalar());
    case v1::Type::kPointer:
      return Pointer(type.pointer());
    case v1::Type::kVector:
      return llvm::FixedVectorType::get(Scalar(type.vector().element()),
                                        type.vector().length());
    case v1::Type::kArray:
      return llvm::ArrayType::get(Lower(type.array().element()),
                                  type.array().length());
    case v1::Type::kStruct:
      return Struct(type.struct_());
    case v1::Type::kMatrix:
      return FragmentType(type.matrix());
    case v1::Type::KIND_NOT_SET:
      break;
  }
  return llvm::Type::getVoidTy(module_.getContext());
}

llvm::Type* Types::Scalar(v1::Scalar scalar) const {
  llvm::LLVMContext& context = module_.getContext();
  switch (scalar) {
    case v1::SCALAR_I1:
      return llvm::Type::getInt1Ty(context);
    case v1::SCALAR_I8:
      return llvm::Type::getInt8Ty(context);
    case v1::SCALAR_I16:
      return llvm::Type::getInt16Ty(context);
    case v1::SCALAR_I32:
      return llvm::Type::getInt32Ty(context);
    case v1::SCALAR_I64:
      return llvm::Type::getInt64Ty(context);
    case v1::SCALAR_I128:
      return llvm::Type::getInt128Ty(context);
    case v1::SCALAR_F16:
      return llvm::Type::getHalfTy(context);
    case v1::SCALAR_BF16:
      return llvm::Type::getBFloatTy(context);
    case v1::SCALAR_F32:
      return llvm::Type::getFloatTy(context);
    default:
      return llvm::Type::getDoubleTy(context);
  }
}

llvm::PointerType* Types::Pointer(v1::Space space) const {
  const auto in = [&](unsigned number) {
    return llvm::PointerType::get(module_.getContext(), number);
  };
  switch (space) {
    case v1::SPACE_GLOBAL:
      return in(traits_.global_space);
    case v1::SPACE_SHARED:
      return in(traits_.shared_space);
    case v1::SPACE_CONSTANT:
      return in(traits_.constant_space);
    case v1::SPACE_PRIVATE:
      return in(traits_.private_space);
    default:
      return in(0);
  }
}

llvm::StructType* Types::Struct(const std::string& name) {
  if (llvm::StructType* known = structs_.lookup(name)) return known;
  const llvm::DataLayout& target = module_.getDataLayout();
  Layout layout;
  llvm::SmallVector<llvm::Type*> body;
  uint64_t size = 0;
  llvm::Align target_alignment;
  const auto pad = [&](llvm::Align wanted, llvm::Align by_target) {
    const uint64_t padded = llvm::alignTo(size, wanted);
    if (padded != llvm::alignTo(size, by_target)) {
      body.push_back(
          llvm::ArrayType::get(Scalar(v1::SCALAR_I8), padded - size));
    }
    size = padded;
  };
  for (const v1::Type& source : sources_.at(name)->fields()) {
    llvm::Type* field = Lower(source);
    pad(AlignmentOf(field), target.getABITypeAlign(field));
    layout.alignment = std::max(layout.alignment, AlignmentOf(field));
    target_alignment =
        std::max(target_alignment, target.getABITypeAlign(field));
    layout.fields.push_back(body.size());
    body.push_back(field);
    size += target.getTypeAllocSize(field);
  }
  pad(layout.alignment, target_alignment);
  llvm::StructType* type = llvm::StructType::create(body, name);
  layouts_[type] = std::move(layout);
  return structs_[name] = type;
}

llvm::StructType* Types::FragmentType(const v1::MatrixType& source) {
  llvm::StructType*& type = fragments_[source.SerializeAsString()];
  if (type != nullptr) return type;
  const MatrixTiling tiling = target_.TileMatrix(source);
  const llvm::SmallVector<llvm::Type*> runs(
      source.rows() * source.columns() /
          (tiling.tile.rows * tiling.tile.columns),
      llvm::FixedVectorType::get(Scalar(source.element()), tiling.run_length));
  type = llvm::StructType::create(runs, "kiln.fragment");
  layouts_[type] = {.alignment = module_.getDataLayout().getABITypeAlign(type),
                    .matrix = Matrix{source, tiling}};
  return type;
}

const Types::Matrix* Types::MatrixOf(llvm::Type* type) const {
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr) return nullptr;
  const std::optional<Matrix>& matrix = layouts_.at(record).matrix;
  return matrix ? &*matrix : nullptr;
}

llvm::Align Types::AlignmentOf(llvm::Type* type) const {
  while (type->isArrayTy()) type = type->getArrayElementType();
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    return layouts_.at(record).alignment;
  }
  return llvm::Align(
      llvm::PowerOf2Ceil(module_.getDataLayout().getTypeStoreSize(type)));
}

Types::Path Types::Follow(llvm::Type* type,
                          llvm::ArrayRef<unsigned> indices) const {
  Path path{.type = type};
  for (unsigned index : indices) {
    if (path.type->isVectorTy()) {
      path.lane = index;
      break;
    }
    if (auto* record = llvm::dyn_cast<llvm::StructType>(path.type)) {
      index = FieldsOf(record)[index];
    }
    path.indices.push_back(index);
    path.type = llvm::GetElementPtrInst::getTypeAtIndex(path.type, index);
  }
  return path;
}

bool Types::HasNullOfOnes(llvm::Type* pointer) const {
  const unsigned space = pointer->getPointerAddressSpace();
  return space != 0 && space != traits_.global_space;
}

llvm::Constant* Types::Null(llvm::Type* type) {
  if (llvm::Constant* known = nulls_.lookup(type)) return known;
  llvm::Constant* null = llvm::Constant::getNullValue(type);
  if (type->isPointerTy() && HasNullOfOnes(type)) {
    null = llvm::ConstantExpr::getIntToPtr(
        llvm::Constant::getAllOnesValue(
            module_.getDataLayout().getIntPtrType(type)),
        type);
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    if (llvm::Constant* element = Null(array->getElementType());
        !element->isNullValue()) {
      null = llvm::ConstantArray::get(
          array,
          std::vector<llvm::Constant*>(array->getNumElements(), element));
    }
  } else if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    llvm::SmallVector<llvm::Constant*> fields;
    for (llvm::Type* field : record->elements()) fields.push_back(Null(field));
    null = llvm::ConstantStruct::get(record, fields);
  }
  return nulls_[type] = null;
}

}  // namespace kiln::lower
