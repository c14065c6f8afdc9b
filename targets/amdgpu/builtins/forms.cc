#include "targets/amdgpu/builtins/forms.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/text.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "targets/amdgpu/builtins/catalog.h"

namespace kiln::amdgpu {
namespace {

namespace intrinsic = llvm::Intrinsic;

struct Form {
  // Follows the intrinsic's name in a message.
  std::string words;
  std::string_view requirement;
};

// Values of an immediate operand. No chip has those that are in no range.
struct Range {
  uint64_t first;
  uint64_t last;
  std::string_view requirement;
};

// LLVM encodes any control for any chip.
constexpr Range kDppControls[] = {
    {0x000, 0x0ff, ""},                          // quad_perm
    {0x101, 0x10f, ""},                          // row_shl
    {0x111, 0x11f, ""},                          // row_shr
    {0x121, 0x12f, ""},                          // row_ror
    {0x130, 0x130, "gfx9"},                      // wave_shl
    {0x134, 0x134, "gfx9"},                      // wave_rol
    {0x138, 0x138, "gfx9"},                      // wave_shr
    {0x13c, 0x13c, "gfx9"},                      // wave_ror
    {0x140, 0x141, ""},                          // row_mirror, row_half_mirror
    {0x142, 0x143, "gfx9"},                      // row_bcast
    {0x150, 0x15f, "gfx90a-insts|gfx10-insts"},  // row_newbcast, row_share
    {0x160, 0x16f, "gfx10-insts"},               // row_xmask
};

constexpr Range kBytesToSharedMemory[] = {
    {1, 2, ""},
    {4, 4, ""},
    {12, 12, "gfx950-insts"},
    {16, 16, "gfx950-insts"},
};

// `words` has {0} for the operand's value.
std::optional<Form> ByOperand(const llvm::IntrinsicInst& call, unsigned index,
                              const char* words,
                              std::span<const Range> ranges) {
  const uint64_t value =
      llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
  for (const auto& [first, last, requirement] : ranges) {
    if (value < first || value > last) continue;
    if (requirement.empty()) return std::nullopt;
    return Form{Format(words, value), requirement};
  }
  return Form{Format(words, value), builtins::kNowhere};
}

// None if every chip with the intrinsic has the call's form.
std::optional<Form> FormOf(const llvm::IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
    case intrinsic::amdgcn_mov_dpp:
      return ByOperand(call, 1, "with the control {0:x}", kDppControls);
    case intrinsic::amdgcn_update_dpp:
      return ByOperand(call, 2, "with the control {0:x}", kDppControls);
    case intrinsic::amdgcn_global_load_lds:
    case intrinsic::amdgcn_load_to_lds:
    case intrinsic::amdgcn_raw_buffer_load_lds:
    case intrinsic::amdgcn_raw_ptr_buffer_load_lds:
    case intrinsic::amdgcn_struct_buffer_load_lds:
    case intrinsic::amdgcn_struct_ptr_buffer_load_lds:
      return ByOperand(call, 2, "of {0} bytes", kBytesToSharedMemory);
    case intrinsic::amdgcn_raw_buffer_atomic_fadd:
    case intrinsic::amdgcn_raw_ptr_buffer_atomic_fadd:
    case intrinsic::amdgcn_struct_buffer_atomic_fadd:
    case intrinsic::amdgcn_struct_ptr_buffer_atomic_fadd:
      if (call.use_empty()) return std::nullopt;
      return Form{"with its result in use",
                  call.getType()->isVectorTy()
                      ? "atomic-buffer-global-pk-add-f16-insts"
                      : "atomic-fadd-rtn-insts"};
    case intrinsic::amdgcn_ballot:
      // That of `true` is how clang reads the low half of EXEC, in any wave.
      if (!call.getType()->isIntegerTy(32) ||
          llvm::isa<llvm::Constant>(call.getArgOperand(0))) {
        return std::nullopt;
      }
      return Form{"of a variable", "wavefrontsize32"};
    default:
      return std::nullopt;
  }
}

}  // namespace

std::string WhyFormIsMissing(const llvm::IntrinsicInst& call,
                             const llvm::MCSubtargetInfo& chip) {
  const std::optional<Form> form = FormOf(call);
  if (!form) return "";
  const builtins::Chip described = DescribeChip(chip);
  const llvm::StringRef name = call.getCalledFunction()->getName();
  std::string reason = builtins::WhyMissing(
      described, Format("{0} {1}", name, form->words), form->requirement);
  if (reason.empty() ||
      !builtins::WhyMissing(described, name, call.getIntrinsicID(),
                            call.getFunctionType())
           .empty()) {
    return "";
  }
  return reason;
}

}  // namespace kiln::amdgpu
