// Asks LLVM's code generator, with none of Kiln's code, which NVIDIA intrinsics
// it can select.
//
//   probe module   prints a module in which a function "call.NAME" calls
//                        each llvm.nvvm.NAME
//   probe select   answers each line "NAME sm_90 83" with 1 or 0
//
// llc stops at the first that it cannot select, so it would take a process for
// each answer.

#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Type;

constexpr char kTriple[] = "nvptx64-nvidia-cuda";

struct Instance {
  intrinsic::ID id;
  std::vector<Type*> overloads;
};

std::vector<Type*> Candidates(intrinsic::ID id,
                              const intrinsic::IITDescriptor& overload,
                              llvm::LLVMContext& context) {
  llvm::IRBuilder<> b(context);
  switch (overload.getArgumentKind()) {
    case intrinsic::IITDescriptor::AK_AnyInteger:
      return {b.getInt16Ty(), b.getInt32Ty(), b.getInt64Ty()};
    case intrinsic::IITDescriptor::AK_AnyFloat:
      return {b.getHalfTy(),
              b.getBFloatTy(),
              b.getFloatTy(),
              b.getDoubleTy(),
              llvm::FixedVectorType::get(b.getHalfTy(), 2),
              llvm::FixedVectorType::get(b.getBFloatTy(), 2)};
    case intrinsic::IITDescriptor::AK_AnyPointer:
      if (intrinsic::getBaseName(id).contains("tensormap.replace")) {
        return {b.getPtrTy(), b.getPtrTy(1), b.getPtrTy(3)};
      }
      return {b.getPtrTy()};
    default:
      return {};
  }
}

// Of an overloaded intrinsic, one for each choice of common types.
std::vector<Instance> InstancesOf(intrinsic::ID id,
                                  llvm::LLVMContext& context) {
  llvm::SmallVector<intrinsic::IITDescriptor> table;
  intrinsic::getIntrinsicInfoTableEntries(id, table);
  std::vector<Instance> instances = {{id, {}}};
  for (const intrinsic::IITDescriptor& entry : table) {
    if (entry.Kind == intrinsic::IITDescriptor::Metadata) return {};
    if (entry.Kind != intrinsic::IITDescriptor::Argument ||
        entry.getArgumentKind() == intrinsic::IITDescriptor::AK_MatchType) {
      continue;
    }
    std::vector<Instance> longer;
    for (const Instance& instance : instances) {
      for (Type* type : Candidates(id, entry, context)) {
        longer.emplace_back(instance).overloads.push_back(type);
      }
    }
    instances = std::move(longer);
  }
  return instances;
}

// By their names without "llvm.nvvm.".
std::map<std::string, Instance> AllInstances(llvm::Module& module) {
  std::map<std::string, Instance> all;
  for (intrinsic::ID id = 1; id < intrinsic::num_intrinsics; ++id) {
    if (!intrinsic::getBaseName(id).starts_with("llvm.nvvm.")) continue;
    for (const Instance& instance : InstancesOf(id, module.getContext())) {
      all[intrinsic::getName(id, instance.overloads, &module)
              .substr(sizeof "llvm.nvvm." - 1)] = instance;
    }
  }
  return all;
}

llvm::Constant* Immediate(const llvm::Argument& parameter) {
  Type* type = parameter.getType();
  if (const auto range = parameter.getRange()) {
    return llvm::ConstantInt::get(type, range->getLower());
  }
  const llvm::StringRef name = parameter.getParent()->getName();
  if (name.contains("setmaxnreg") || name.contains(".L2")) {
    return llvm::ConstantInt::get(type, type->isIntegerTy(1) ? 0 : 128);
  }
  return llvm::Constant::getNullValue(type);
}

void AddCaller(const std::string& name, const Instance& instance,
               llvm::Module& module) {
  llvm::IRBuilder<> b(module.getContext());
  llvm::Function* callee = intrinsic::getOrInsertDeclaration(
      &module, instance.id, instance.overloads);
  llvm::Function* caller = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), {b.getPtrTy()}, false),
      llvm::Function::ExternalLinkage, "call." + name, module);
  b.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", caller));
  llvm::Value* memory = caller->getArg(0);
  std::map<Type*, llvm::Value*> loaded;
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : callee->args()) {
    if (parameter.hasAttribute(llvm::Attribute::ImmArg)) {
      arguments.push_back(Immediate(parameter));
      continue;
    }
    llvm::Value*& value = loaded[parameter.getType()];
    if (value == nullptr) value = b.CreateLoad(parameter.getType(), memory);
    arguments.push_back(value);
  }
  llvm::Value* result = b.CreateCall(callee, arguments);
  if (result->getType()->isStructTy()) result = b.CreateExtractValue(result, 0);
  if (!result->getType()->isVoidTy()) b.CreateStore(result, memory);
  b.CreateRetVoid();
}

std::unique_ptr<llvm::TargetMachine> MakeMachine(
    const std::string& architecture, const std::string& ptx) {
  const llvm::Triple triple(kTriple);
  std::string error;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, architecture, "+ptx" + ptx, {}, {}, {},
                                llvm::CodeGenOptLevel::None));
}

// A failure leaks the module and the passes.
bool Selects(const std::string& name, const Instance& instance,
             llvm::TargetMachine& machine, llvm::LLVMContext& context) {
  return llvm::CrashRecoveryContext().RunSafely([&] {
    llvm::Module& module = *new llvm::Module("", context);
    module.setTargetTriple(machine.getTargetTriple());
    module.setDataLayout(machine.createDataLayout());
    AddCaller(name, instance, module);
    llvm::raw_null_ostream nowhere;
    {
      llvm::legacy::PassManager passes;
      machine.addPassesToEmitFile(passes, nowhere, nullptr,
                                  llvm::CodeGenFileType::AssemblyFile);
      passes.run(module);
    }
    delete &module;
  });
}

void AnswerQuestions(const std::map<std::string, Instance>& instances,
                     llvm::LLVMContext& context) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler(
      [](void*, const char*, bool) { llvm::sys::Process::Exit(1); });
  context.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo*, void*) { llvm::sys::Process::Exit(1); },
      nullptr, /*RespectFilters=*/true);
  std::map<std::string, std::unique_ptr<llvm::TargetMachine>> machines;
  for (std::string name, architecture, ptx;
       std::cin >> name >> architecture >> ptx;) {
    auto& machine = machines[architecture + ptx];
    if (machine == nullptr) machine = MakeMachine(architecture, ptx);
    std::cout << Selects(name, instances.at(name), *machine, context) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string command = argc == 2 ? argv[1] : "";
  // Never destroyed: it holds modules that a failure left half compiled.
  static auto* const context = new llvm::LLVMContext;
  llvm::Module module("", *context);
  module.setTargetTriple(llvm::Triple(kTriple));
  const std::map<std::string, Instance> instances = AllInstances(module);
  if (command == "module") {
    for (const auto& [name, instance] : instances) {
      AddCaller(name, instance, module);
    }
    llvm::outs() << module;
  } else if (command == "select") {
    AnswerQuestions(instances, *context);
  } else {
    std::cerr << "usage: probe module|select\n";
    return 2;
  }
  return 0;
}
