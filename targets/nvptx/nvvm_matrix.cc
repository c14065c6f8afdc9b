#include "targets/nvptx/nvvm_matrix.h"

#include <optional>
#include <string>

#include "core/rewriting.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

namespace kiln::nvptx {
namespace {

using llvm::Type;
using llvm::Value;

// LLVM's intrinsic, with the arguments in its order.
struct Counterpart {
  std::string name;
  llvm::SmallVector<Value*> arguments;
};

std::optional<uint64_t> ConstantBelow(const Value* value, uint64_t limit) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value);
  if (number == nullptr || number->uge(limit)) return std::nullopt;
  return number->getZExtValue();
}

// The names are SHAPE.ld.a, SHAPE.ld.c.TYPE, SHAPE.mma.TYPE.TYPE and the like.
std::optional<Counterpart> FindCounterpart(const llvm::CallInst& call,
                                           llvm::StringRef name) {
  constexpr const char* kLayouts[] = {"row", "col"};
  llvm::SmallVector<llvm::StringRef> words(llvm::split(name, '.'));
  words.resize(4);
  const llvm::SmallVector<Value*> given(call.args());
  if (given.size() < 3) return std::nullopt;
  if (words[1] == "mma") {
    const auto layouts = ConstantBelow(given[0], 4);
    // The second once asked for saturation.
    if (!layouts || !ConstantBelow(given[1], 1)) return std::nullopt;
    return Counterpart{
        Format("{0}.mma.{1}.{2}.{3}.{4}", words[0], kLayouts[*layouts / 2],
               kLayouts[*layouts % 2], words[2], words[3]),
        {given.begin() + 2, given.end()}};
  }
  const auto layout = ConstantBelow(given[2], 2);
  const bool stores = words[1] == "st" && words[2] == "c";
  if (!layout || (!stores && words[1] != "ld") ||
      !given[0]->getType()->isPointerTy() ||
      !llvm::is_contained({0U, 1U, 3U},
                          given[0]->getType()->getPointerAddressSpace()))
    return std::nullopt;
  Counterpart found = {
      Format("{0}.{1}.{2}.{3}.stride.{4}", words[0], stores ? "store" : "load",
             stores ? "d" : words[2], kLayouts[*layout],
             words[2] == "c" ? words[3] : "f16"),
      {given[0]}};
  found.arguments.append(given.begin() + 3, given.end());
  found.arguments.push_back(given[1]);
  return found;
}

// NVVM has a pair of halves as an i32.
bool StandsFor(const Type* nvvms, const Type* llvms) {
  if (nvvms->isStructTy() && llvms->isStructTy())
    return llvm::equal(nvvms->subtypes(), llvms->subtypes(), StandsFor);
  return llvms->isVectorTy() ? nvvms->isIntegerTy(32) : nvvms == llvms;
}

}  // namespace

void TranslateMatrixCall(llvm::CallInst& call, llvm::StringRef name) {
  std::optional<Counterpart> found = FindCounterpart(call, name);
  if (!found) return;
  const llvm::Intrinsic::ID id =
      llvm::Intrinsic::lookupIntrinsicID("llvm.nvvm.wmma." + found->name);
  if (id == llvm::Intrinsic::not_intrinsic) return;
  llvm::SmallVector<Type*, 1> pointer;
  if (llvm::Intrinsic::isOverloaded(id))
    pointer.push_back(found->arguments.front()->getType());
  const llvm::FunctionType* type =
      llvm::Intrinsic::getType(call.getContext(), id, pointer);
  if (!StandsFor(call.getType(), type->getReturnType()) ||
      !llvm::equal(
          llvm::map_range(found->arguments, std::mem_fn(&Value::getType)),
          type->params(), StandsFor))
    return;

  llvm::IRBuilder<> b(&call);
  for (auto [argument, wanted] : llvm::zip(found->arguments, type->params()))
    argument = b.CreateBitCast(argument, wanted);
  Value* made = b.CreateIntrinsic(id, pointer, found->arguments);
  Value* result = made;
  if (made->getType() != call.getType()) {
    result = llvm::PoisonValue::get(call.getType());
    for (unsigned i = 0; i < call.getType()->getStructNumElements(); ++i) {
      Value* element = b.CreateBitCast(b.CreateExtractValue(made, i),
                                       call.getType()->getStructElementType(i));
      result = b.CreateInsertValue(result, element, i);
    }
  }
  Replace(call, result);
}

}  // namespace kiln::nvptx
