#include "targets/nvptx/checks.h"

#include "core/text.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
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
  if (!instruction.isAtomic() || llvm::isa<llvm::FenceInst>(instruction))
    return;
  const uint64_t bits = instruction.getDataLayout().getTypeStoreSizeInBits(
      instruction.getAccessType());
  if (bits <= 64 || (bits == 128 && Has(architecture, ptx, "sm_90") &&
                     ptx >= Version{8, 3})) {
    return;
  }
  diagnostics
      .Error(codes::kUnsupportedAtomic,
             Format("an atomic access of {0} bits is not available on {1} with "
                    "PTX {2}; {3}",
                    bits, architecture.name, ptx.ToString(),
                    bits == 128 ? "it needs sm_90 or later, and PTX 8.3"
                                : "the widest has 128"),
             PlaceOf(instruction))
      .IgnoreError();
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
