#include "targets/nvptx/checks.h"

#include <string>
#include <string_view>

#include "core/text.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace kiln::nvptx {
namespace {

namespace space = llvm::NVPTXAS;

bool Has(const Architecture& architecture, Version ptx,
         std::string_view feature) {
  return HasFeature(architecture, ptx, feature).value_or(false);
}

bool IsPtxName(llvm::StringRef name) {
  const auto follows = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$';
  };
  if (name.empty() || !llvm::all_of(name.drop_front(), follows)) return false;
  return llvm::isAlpha(name[0]) ||
         (name.size() > 1 && llvm::StringRef("_$%").contains(name[0]));
}

// Such a cast is an instruction on NVIDIA, and has no value before the kernel
// runs.
bool HoldsCastNull(const llvm::Constant& constant,
                   llvm::SmallPtrSetImpl<const void*>& seen) {
  if (!llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(constant) ||
      !seen.insert(&constant).second) {
    return false;
  }
  const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(&constant);
  if (cast != nullptr &&
      cast->getDestAddressSpace() != space::ADDRESS_SPACE_GENERIC &&
      llvm::isa<llvm::ConstantPointerNull>(cast->getPointerOperand())) {
    return true;
  }
  return llvm::any_of(constant.operand_values(), [&](const llvm::Value* part) {
    return HoldsCastNull(*llvm::cast<llvm::Constant>(part), seen);
  });
}

// The first architecture and the first PTX version that have something.
struct Requirement {
  std::string_view architecture;
  Version ptx;
};

constexpr Requirement kDynamicStack{"sm_52", {7, 3}};
constexpr Requirement kClusters{"sm_90", {7, 8}};
constexpr Requirement kWideAtomics{"sm_90", {8, 3}};
constexpr Requirement kWideRegisters{"sm_70", {8, 3}};

bool IsKnownSpace(unsigned address_space) {
  return llvm::is_contained<unsigned>(
      {space::ADDRESS_SPACE_GENERIC, space::ADDRESS_SPACE_GLOBAL,
       space::ADDRESS_SPACE_SHARED, space::ADDRESS_SPACE_CONST,
       space::ADDRESS_SPACE_LOCAL, space::ADDRESS_SPACE_SHARED_CLUSTER,
       space::ADDRESS_SPACE_PARAM},
      address_space);
}

class InstructionChecker {
 public:
  InstructionChecker(const llvm::Instruction& instruction,
                     const Architecture& architecture, Version ptx,
                     Diagnostics& diagnostics)
      : instruction_(instruction),
        architecture_(architecture),
        ptx_(ptx),
        diagnostics_(diagnostics) {}

  void Check() const {
    if (instruction_.isAtomic()) CheckAtomic();
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction_)) {
      CheckCall(*call);
    } else if (const auto* slot =
                   llvm::dyn_cast<llvm::AllocaInst>(&instruction_)) {
      // LLVM would use the stack's address as one of that space.
      if (slot->getAddressSpace() != space::ADDRESS_SPACE_GENERIC &&
          slot->getAddressSpace() != space::ADDRESS_SPACE_LOCAL) {
        Report(codes::kUnsupportedOperation,
               Format("an alloca cannot be in address space {0}; use a global "
                      "variable there",
                      slot->getAddressSpace()));
      }
      // LLVM moves one of a constant size into the frame, wherever it is.
      if (!llvm::isa<llvm::ConstantInt>(slot->getArraySize()))
        Require(kDynamicStack, "an alloca whose size is not constant");
    } else if (const auto* cast =
                   llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction_)) {
      CheckCast(*cast);
    } else if (llvm::isa<llvm::IndirectBrInst>(instruction_)) {
      Report(codes::kUnsupportedOperation,
             Format("indirectbr is not available on {0}, or on any NVIDIA "
                    "architecture; use a switch, which becomes a jump table",
                    architecture_.name));
    } else if (const llvm::Value* pointer = AccessedPointer()) {
      CheckClusterMemory(pointer->getType()->getPointerAddressSpace());
    }
  }

 private:
  void Report(DiagnosticCode code, const std::string& message) const {
    diagnostics_.Error(code, message, PlaceOf(instruction_)).IgnoreError();
  }

  void Require(const Requirement& needed, std::string_view what,
               DiagnosticCode code = codes::kUnsupportedOperation) const {
    if (Has(architecture_, ptx_, needed.architecture) && ptx_ >= needed.ptx)
      return;
    Report(code, Format("{0} is not available on {1} with PTX {2}; it needs "
                        "{3} or later, and PTX {4}",
                        what, architecture_.name, ptx_.ToString(),
                        needed.architecture, needed.ptx.ToString()));
  }

  const llvm::Value* AccessedPointer() const {
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction_))
      return instruction_.getOperand(0);
    return llvm::getLoadStorePointerOperand(&instruction_);
  }

  void CheckAtomic() const {
    const llvm::StringRef scope =
        instruction_.getContext()
            .getSyncScopeName(*llvm::getAtomicSyncScopeID(&instruction_))
            .value_or("");
    if (scope == "cluster") {
      Require(kClusters, "the cluster scope", codes::kUnsupportedAtomic);
    } else if (!scope.empty() && scope != "singlethread" && scope != "block" &&
               scope != "device") {
      Report(codes::kUnsupportedAtomic,
             Format(R"(syncscope("{0}") is not available on {1}; NVIDIA's )"
                    R"(scopes are "singlethread", "block", "cluster" and )"
                    R"("device", and none for the system)",
                    scope, architecture_.name));
    }
    if (llvm::isa<llvm::FenceInst>(instruction_)) return;
    const uint64_t bits = instruction_.getDataLayout().getTypeStoreSizeInBits(
        instruction_.getAccessType());
    if (bits == 128) {
      Require(kWideAtomics, "an atomic access of 128 bits",
              codes::kUnsupportedAtomic);
    } else if (bits > 64) {
      Report(codes::kUnsupportedAtomic,
             Format("an atomic access of {0} bits is not available on {1} with "
                    "PTX {2}; the widest has 128",
                    bits, architecture_.name, ptx_.ToString()));
    }
  }

  void CheckClusterMemory(unsigned address_space) const {
    if (address_space == space::ADDRESS_SPACE_SHARED_CLUSTER)
      Require(kClusters, "the cluster's shared memory (address space 7)");
  }

  void CheckCast(const llvm::AddrSpaceCastInst& cast) const {
    if (!CanCast(cast.getSrcAddressSpace(), cast.getDestAddressSpace())) return;
    for (const unsigned address_space :
         {cast.getSrcAddressSpace(), cast.getDestAddressSpace()}) {
      CheckClusterMemory(address_space);
      if (IsKnownSpace(address_space)) continue;
      Report(codes::kImpossibleCast,
             Format("a pointer cannot be cast to or from address space {0} on "
                    "{1}; generic pointers reach global (1), shared (3), "
                    "constant (4), local (5) and cluster (7) memory",
                    address_space, architecture_.name));
    }
  }

  void CheckCall(const llvm::CallInst& call) const {
    if (call.isInlineAsm()) {
      CheckConstraints(call);
    } else if (call.getIntrinsicID() == llvm::Intrinsic::stacksave) {
      Require(kDynamicStack, "llvm.stacksave");
    } else if (call.getIntrinsicID() == llvm::Intrinsic::stackrestore) {
      Require(kDynamicStack, "llvm.stackrestore");
    } else if (call.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
      CheckTensorMap(call);
    }
  }

  void CheckTensorMap(const llvm::CallInst& call) const {
    const llvm::StringRef name = call.getCalledFunction()->getName();
    if (!name.starts_with("llvm.nvvm.cp.async.bulk.tensor.") &&
        !name.starts_with("llvm.nvvm.prefetch.tensormap"))
      return;
    for (const llvm::Value* operand : call.args()) {
      if (!operand->getType()->isPointerTy()) continue;
      const llvm::Value* object = llvm::getUnderlyingObject(operand);
      const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
      if (llvm::isa<llvm::AllocaInst>(object)) {
        Report(codes::kUnsupportedOperation,
               "this tensor map is on the stack, where the hardware cannot "
               "read it; pass it to the kernel by_address, or in CUDA as "
               "__grid_constant__");
      } else if (parameter != nullptr && parameter->hasByValAttr() &&
                 parameter->getPointerAlignment(call.getDataLayout()) < 64) {
        Report(codes::kUnsupportedOperation,
               "the parameter that holds this tensor map has to be aligned to "
               "64 bytes");
      }
    }
  }

  // InlineAsm::ParseConstraints allocates, and Triton's modules are full of
  // inline assembly.
  void CheckConstraints(const llvm::CallInst& call) const {
    constexpr llvm::StringLiteral kRegisters = "bchrlNqfd";
    constexpr llvm::StringLiteral kOfEveryTarget = "inmopsEFVX";
    const auto* assembly = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
    unsigned arguments = 0;
    for (const llvm::StringRef constraint :
         llvm::split(assembly->getConstraintString(), ',')) {
      if (constraint.empty() || constraint.starts_with("~")) continue;
      const llvm::Value* argument =
          !constraint.starts_with("=") || constraint.contains('*')
              ? call.getArgOperand(arguments++)
              : nullptr;
      const llvm::StringRef letter = constraint.ltrim("=&%*");
      if (letter.size() != 1 || !llvm::isAlpha(letter[0])) continue;
      if (letter == "q") {
        Require(kWideRegisters, "the 128-bit constraint 'q'");
      } else if (letter == "n" &&
                 !llvm::isa_and_present<llvm::Constant>(argument)) {
        Report(codes::kUnsupportedOperation,
               Format("the constraint 'n' needs a constant on {0}, and its "
                      "operand is not one; use a register constraint",
                      architecture_.name));
      } else if (!kRegisters.contains(letter) &&
                 !kOfEveryTarget.contains(letter)) {
        Report(codes::kUnsupportedOperation,
               Format("the constraint '{0}' is not available on {1}; NVIDIA's "
                      "are b (predicate), h (16 bits), r and f (32), l and d "
                      "(64), q (128) and n (a constant)",
                      letter, architecture_.name));
      }
    }
  }

  const llvm::Instruction& instruction_;
  const Architecture& architecture_;
  Version ptx_;
  Diagnostics& diagnostics_;
};

}  // namespace

Limits LimitsOf(const Architecture& architecture, Version ptx) {
  Limits limits;
  // The `a` forms may have more, by the chip, which the assembler checks.
  if (!architecture.name.ends_with('a')) limits.static_shared_bytes = 48 * 1024;
  limits.parameter_bytes =
      Has(architecture, ptx, "sm_70") && ptx >= Version{8, 1} ? 32764 : 4352;
  return limits;
}

bool CanCast(unsigned from, unsigned to) {
  const auto between = [&](unsigned a, unsigned b) {
    return (from == a && to == b) || (from == b && to == a);
  };
  return from == space::ADDRESS_SPACE_GENERIC ||
         to == space::ADDRESS_SPACE_GENERIC ||
         between(space::ADDRESS_SPACE_SHARED,
                 space::ADDRESS_SPACE_SHARED_CLUSTER);
}

void CheckInstruction(const llvm::Instruction& instruction,
                      const Architecture& architecture, Version ptx,
                      Diagnostics& diagnostics) {
  InstructionChecker(instruction, architecture, ptx, diagnostics).Check();
}

bool IsReservedName(llvm::StringRef name, const llvm::Module& module) {
  if (name == "WARP_SZ" || name == "A7" || name == "function_name" ||
      name == "inlined_at")
    return true;
  llvm::StringRef stem = name.rtrim("0123456789");
  if (stem.size() == name.size()) return false;
  return stem == "param" || stem == "retval" || stem == "func_retval" ||
         stem == "__local_depot" ||
         (stem.consume_back("_param_") && module.getFunction(stem) != nullptr);
}

void CheckModule(const llvm::Module& module, Diagnostics& diagnostics) {
  for (const llvm::GlobalValue& symbol : module.global_values()) {
    // LLVM renames the internal ones.
    const llvm::StringRef name =
        llvm::GlobalValue::dropLLVMManglingEscape(symbol.getName());
    if (symbol.hasLocalLinkage() || name.empty() || name.starts_with("llvm.") ||
        name.starts_with("nvvm.") ||
        (symbol.isDeclaration() && symbol.use_empty()) ||
        (IsPtxName(name) && !IsReservedName(name, module))) {
      continue;
    }
    Place place;
    (llvm::isa<llvm::Function>(symbol) ? place.function : place.variable) =
        symbol.getName();
    diagnostics
        .Error(codes::kInvalidSymbolName,
               Format(IsPtxName(name)
                          ? "PTX uses the name '{0}' itself; choose another, "
                            "or give it internal linkage"
                          : "'{0}' is not a name that PTX allows; use letters, "
                            "digits, _ and $, or "
                            "give it internal linkage",
                      name),
               place)
        .IgnoreError();
  }
  for (const llvm::GlobalVariable& variable : module.globals()) {
    llvm::SmallPtrSet<const void*, 8> seen;
    if (!variable.hasInitializer() ||
        !HoldsCastNull(*variable.getInitializer(), seen))
      continue;
    diagnostics
        .Error(codes::kUnsupportedInitializer,
               Format("the initializer of {0} casts null to another address "
                      "space, which on "
                      "NVIDIA has no constant value; keep the pointer generic, "
                      "or store it in "
                      "a kernel",
                      QuotedSymbol(variable.getName())),
               PlaceOf(variable))
        .IgnoreError();
  }
}

}  // namespace kiln::nvptx
