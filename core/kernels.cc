#include "core/kernels.h"

#include <algorithm>

#include "core/diagnostics.h"
#include "core/users.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace kiln {
namespace {

v1::ParameterKind KindOf(const llvm::Type& type) {
  if (type.isIntegerTy()) return v1::PARAMETER_KIND_INTEGER;
  if (type.isBFloatTy()) return v1::PARAMETER_KIND_BFLOAT;
  if (type.isFloatingPointTy()) return v1::PARAMETER_KIND_FLOAT;
  if (type.isPointerTy()) return v1::PARAMETER_KIND_POINTER;
  return v1::PARAMETER_KIND_OTHER;
}

void DescribeParameter(const llvm::Argument& argument,
                       v1::KernelParameter& parameter) {
  const llvm::DataLayout& layout = argument.getParent()->getDataLayout();
  const bool in_memory = argument.hasByValAttr() || argument.hasByRefAttr();
  llvm::Type* type =
      in_memory ? argument.getPointeeInMemoryValueType() : argument.getType();
  parameter.set_name(ToUtf8(argument.getName()));
  parameter.set_kind(KindOf(*type));
  if (!type->isSized() || type->isScalableTy()) return;
  llvm::Align alignment = layout.getABITypeAlign(type);
  if (const llvm::MaybeAlign stated =
          in_memory ? argument.getParamAlign() : llvm::MaybeAlign()) {
    // byval can only raise the type's alignment; byref replaces it.
    alignment =
        argument.hasByRefAttr() ? *stated : std::max(alignment, *stated);
  }
  parameter.set_size_bytes(layout.getTypeAllocSize(type));
  parameter.set_alignment_bytes(alignment.value());
}

void Walk(const llvm::Function& function, CallTree& tree,
          llvm::SmallPtrSetImpl<const llvm::Function*>& callers) {
  if (callers.contains(&function) || function.isDeclaration()) {
    tree.dynamic_stack = true;
  }
  if (!tree.functions.insert(&function).second) return;
  callers.insert(&function);
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      tree.dynamic_stack |= !alloca->isStaticAlloca();
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || call->isInlineAsm()) continue;
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr) {
      tree.dynamic_stack = true;
    } else if (!callee->isIntrinsic()) {
      Walk(*callee, tree, callers);
    }
  }
  callers.erase(&function);
}

}  // namespace

bool IsKernel(const llvm::Function& function, const TargetTraits& target) {
  return function.getCallingConv() == target.kernel_convention &&
         !function.isDeclarationForLinker();
}

void KeepKernels(llvm::Module& module, const TargetTraits& target) {
  std::vector<llvm::GlobalValue*> discardable;
  for (llvm::Function& function : module) {
    if (!IsKernel(function, target)) continue;
    const std::string name =
        llvm::GlobalValue::dropLLVMManglingEscape(function.getName()).str();
    function.setName(name.empty() ? "kernel" : name);
    if (function.isDiscardableIfUnused()) discardable.push_back(&function);
  }
  if (!discardable.empty()) llvm::appendToCompilerUsed(module, discardable);
}

std::vector<v1::Kernel> DescribeKernels(const llvm::Module& module,
                                        const TargetTraits& target) {
  llvm::SmallPtrSet<const llvm::Function*, 8> with_dynamic_shared;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() && variable.getValueType()->isEmptyTy() &&
        variable.getAddressSpace() == target.shared_address_space) {
      with_dynamic_shared.insert_range(FunctionsUsing(variable));
    }
  }
  std::vector<v1::Kernel> kernels;
  for (const llvm::Function& function : module) {
    if (!IsKernel(function, target)) continue;
    v1::Kernel& kernel = kernels.emplace_back();
    kernel.set_name(ToUtf8(function.getName()));
    kernel.set_dynamic_shared(
        !with_dynamic_shared.empty() &&
        llvm::set_intersects(WalkCalls(function).functions,
                             with_dynamic_shared));
    for (const llvm::Argument& argument : function.args()) {
      DescribeParameter(argument, *kernel.add_parameters());
    }
  }
  return kernels;
}

std::vector<uint32_t> NumbersInAttribute(const llvm::Function& function,
                                         llvm::StringRef attribute) {
  std::vector<uint32_t> numbers;
  const llvm::StringRef text =
      function.getFnAttribute(attribute).getValueAsString();
  for (const llvm::StringRef part : llvm::split(text, ',')) {
    if (!llvm::to_integer(part.trim(), numbers.emplace_back())) return {};
  }
  return numbers;
}

CallTree WalkCalls(const llvm::Function& root) {
  CallTree tree;
  llvm::SmallPtrSet<const llvm::Function*, 8> callers;
  Walk(root, tree, callers);
  return tree;
}

}  // namespace kiln
