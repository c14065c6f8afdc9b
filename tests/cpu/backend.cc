#include "tests/cpu/backend.h"

#include <utility>

#include "core/codegen.h"
#include "core/kernels.h"
#include "core/status_macros.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "tests/cpu/abi.h"

namespace kiln::cpu {
namespace {

constexpr llvm::StringLiteral kSharedMemory = "kiln_shared_memory";

// As a C struct's fields.
void PlaceParameters(v1::Kernel& kernel) {
  uint64_t end = 0;
  for (v1::KernelParameter& parameter : *kernel.mutable_parameters()) {
    parameter.set_offset_bytes(llvm::alignTo(end, parameter.alignment_bytes()));
    end = uint64_t{parameter.offset_bytes()} + parameter.size_bytes();
  }
  kernel.set_parameter_bytes(end);
}

// Makes the kernel an ordinary function, called by one that unpacks the block.
void AddEntry(llvm::Module& module, const v1::Kernel& kernel) {
  llvm::Function* body = module.getFunction(kernel.name());
  body->setCallingConv(llvm::CallingConv::C);
  body->setLinkage(llvm::GlobalValue::InternalLinkage);

  llvm::IRBuilder<> b(module.getContext());
  llvm::Function* entry = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), b.getPtrTy(), /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage,
      kernel.name() + std::string(kEntrySuffix), module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", entry));
  llvm::SmallVector<llvm::Value*> arguments;
  for (const v1::KernelParameter& parameter : kernel.parameters()) {
    const llvm::Argument& argument = *body->getArg(arguments.size());
    llvm::Value* address = b.CreateConstGEP1_64(b.getInt8Ty(), entry->getArg(0),
                                                parameter.offset_bytes());
    arguments.push_back(argument.hasByValAttr()
                            ? address
                            : b.CreateLoad(argument.getType(), address));
  }
  b.CreateCall(body, arguments)->setAttributes(body->getAttributes());
  b.CreateRetVoid();
}

// Moves the shared variables of all kernels into the runtime's array, which is
// declared with their total size. The dynamic memory follows them.
void PlaceSharedVariables(llvm::Module& module, unsigned space) {
  const llvm::DataLayout& layout = module.getDataLayout();
  std::vector<std::pair<llvm::GlobalVariable*, uint64_t>> offsets;
  std::vector<llvm::GlobalVariable*> dynamic;
  llvm::Align dynamic_alignment;
  uint64_t size = 0;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != space) continue;
    const llvm::Align alignment = layout.getPreferredAlign(&variable);
    if (variable.isDeclaration()) {
      dynamic.push_back(&variable);
      dynamic_alignment = std::max(dynamic_alignment, alignment);
    } else {
      size = llvm::alignTo(size, alignment);
      offsets.emplace_back(&variable, size);
      size += layout.getTypeAllocSize(variable.getValueType());
    }
  }
  size = llvm::alignTo(size, dynamic_alignment);
  for (auto* variable : dynamic) offsets.emplace_back(variable, size);

  llvm::IRBuilder<> b(module.getContext());
  auto* memory = new llvm::GlobalVariable(
      module, llvm::ArrayType::get(b.getInt8Ty(), size), /*isConstant=*/false,
      llvm::GlobalValue::ExternalLinkage, /*Initializer=*/nullptr,
      kSharedMemory, /*InsertBefore=*/nullptr,
      llvm::GlobalValue::NotThreadLocal, space);
  for (const auto& [variable, offset] : offsets) {
    variable->replaceAllUsesWith(
        b.CreateConstGEP1_64(b.getInt8Ty(), memory, offset));
    variable->eraseFromParent();
  }
}

// Threads take turns, so one that spins on a flag has to let the others run.
void YieldBeforeAtomics(llvm::Module& module) {
  const llvm::FunctionCallee yield = module.getOrInsertFunction(
      "KilnYield", llvm::Type::getVoidTy(module.getContext()));
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.isAtomic() || instruction.isVolatile()) {
        llvm::IRBuilder<>(&instruction).CreateCall(yield);
      }
    }
  }
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const TargetTraits& traits, unsigned wave_size,
             std::unique_ptr<llvm::TargetMachine> machine)
      : traits_(traits), wave_size_(wave_size), machine_(std::move(machine)) {}

  llvm::TargetMachine& machine() const override { return *machine_; }
  DeviceLibraries device_libraries() const override { return {}; }
  std::string oldest_driver() const override { return ""; }

  void PrepareCodegen(llvm::Module& module) const override {
    for (v1::Kernel& kernel : DescribeKernels(module, traits_)) {
      PlaceParameters(kernel);
      AddEntry(module, kernel);
    }
    // The code generator calls C's `floor` or `fma`, never the module's.
    for (llvm::GlobalObject& object : module.global_objects()) {
      if (object.hasLocalLinkage()) object.setName(object.getName() + ".local");
    }
    PlaceSharedVariables(module, traits_.shared_address_space);
    YieldBeforeAtomics(module);
  }

  absl::StatusOr<std::string> Assemble(std::string object,
                                       const llvm::Module& module,
                                       std::span<v1::Kernel> kernels,
                                       Diagnostics&) const override {
    const llvm::Type* shared =
        module.getNamedGlobal(kSharedMemory)->getValueType();
    for (v1::Kernel& kernel : kernels) {
      PlaceParameters(kernel);
      kernel.set_shared_bytes(shared->getArrayNumElements());
      kernel.set_wave_size(wave_size_);
    }
    return object;
  }

 private:
  const TargetTraits& traits_;
  unsigned wave_size_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
    const TargetTraits& traits, unsigned wave_size, const Job& job,
    Diagnostics& diagnostics) {
  if (job.options.relocatable()) {
    return diagnostics.Error(codes::kInvalidOption,
                             "the CPU target has no relocatable objects; link "
                             "the modules in the request instead");
  }
  // The baseline processor, so that the code runs on any machine.
  KILN_ASSIGN_OR_RETURN(auto machine,
                        CreateTargetMachine(traits.triple, "x86-64", "", job));
  return std::make_unique<CpuBackend>(traits, wave_size, std::move(machine));
}

}  // namespace kiln::cpu
