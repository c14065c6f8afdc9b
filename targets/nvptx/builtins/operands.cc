#include "targets/nvptx/builtins/operands.h"

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/text.h"
#include "llvm/IR/IntrinsicInst.h"
#include "targets/nvptx/builtins/catalog.h"

namespace kiln::nvptx {
namespace {

struct Form {
  std::string_view name;
  std::string_view requirement;
};

// Nothing if the call needs no more than its intrinsic does.
std::optional<Form> SpecialForm(const llvm::IntrinsicInst& call) {
  llvm::StringRef name = call.getCalledFunction()->getName();
  if (!name.consume_front("llvm.nvvm.")) return std::nullopt;
  // The verifier has seen to it that these are constants.
  const auto from_end = [&](unsigned place) {
    return llvm::cast<llvm::ConstantInt>(
               call.getArgOperand(call.arg_size() - place))
        ->getZExtValue();
  };
  constexpr uint64_t kKindI8 = 3;
  if (name.starts_with("tcgen05.mma.") && !name.contains("block_scale") &&
      from_end(name.contains("disable_output_lane") ? 2 : 3) == kKindI8) {
    return Form{"kind::i8", "sm_100a|sm_101a|sm_110a"};
  }
  if (name.starts_with("cp.async.bulk.tensor.g2s.") &&
      !name.contains(".cta.") && from_end(1) != 0) {
    return Form{"a CTA group", "sm_100f|sm_110f"};
  }
  constexpr uint64_t kFirstPackedType = 13;
  if (name.starts_with("tensormap.replace.elemtype") &&
      from_end(1) >= kFirstPackedType) {
    return Form{"a packed element type", "(sm_100f|sm_110f|sm_120f),ptx87"};
  }
  constexpr uint64_t kSwizzle96 = 4;
  if (name.starts_with("tensormap.replace.swizzle.mode") &&
      from_end(1) == kSwizzle96) {
    return Form{"96-byte swizzling", "sm_103a"};
  }
  return std::nullopt;
}

}  // namespace

std::string WhyFormIsMissing(const llvm::Instruction& instruction,
                             const Architecture& architecture, Version ptx) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr) return "";
  const std::optional<Form> form = SpecialForm(*call);
  if (!form) return "";
  const builtins::Chip chip = DescribeChip(architecture, ptx);
  const llvm::StringRef name = call->getCalledFunction()->getName();
  if (!builtins::WhyMissing(chip, name, call->getIntrinsicID(),
                            call->getFunctionType())
           .empty()) {
    return "";
  }
  return builtins::WhyMissing(chip, Format("{0} with {1}", name, form->name),
                              form->requirement);
}

}  // namespace kiln::nvptx
