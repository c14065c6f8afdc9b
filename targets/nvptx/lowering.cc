#include "targets/nvptx/lowering.h"

#include <algorithm>
#include <string>

#include "core/builtins/builtins.h"
#include "core/text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "targets/nvptx/builtins/catalog.h"
#include "targets/nvptx/math.h"
#include "targets/nvptx/matrices.h"
#include "targets/nvptx/wave_sums.h"

namespace kiln::nvptx {
namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

constexpr LoweringTraits kTraits = {
    .global_space = llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL,
    .shared_space = llvm::NVPTXAS::ADDRESS_SPACE_SHARED,
    .constant_space = llvm::NVPTXAS::ADDRESS_SPACE_CONST,
    .private_space = llvm::NVPTXAS::ADDRESS_SPACE_LOCAL,
    .wave_size = 32,
    .casts_keep_null = false,
    .parameter_space = llvm::NVPTXAS::ADDRESS_SPACE_GENERIC,
    .parameter_attribute = llvm::Attribute::ByVal,
};

// By operation from OP_THREAD_ID on, and by axis.
constexpr intrinsic::ID kGridRegisters[4][3] = {
    {intrinsic::nvvm_read_ptx_sreg_tid_x, intrinsic::nvvm_read_ptx_sreg_tid_y,
     intrinsic::nvvm_read_ptx_sreg_tid_z},
    {intrinsic::nvvm_read_ptx_sreg_ctaid_x,
     intrinsic::nvvm_read_ptx_sreg_ctaid_y,
     intrinsic::nvvm_read_ptx_sreg_ctaid_z},
    {intrinsic::nvvm_read_ptx_sreg_ntid_x, intrinsic::nvvm_read_ptx_sreg_ntid_y,
     intrinsic::nvvm_read_ptx_sreg_ntid_z},
    {intrinsic::nvvm_read_ptx_sreg_nctaid_x,
     intrinsic::nvvm_read_ptx_sreg_nctaid_y,
     intrinsic::nvvm_read_ptx_sreg_nctaid_z},
};

Value* Members(Builder& b, Value* mask) {
  return b.CreateTrunc(mask, b.getInt32Ty());
}

// `bound` is the last lane that it may read, or for shfl.up the first.
Value* Shfl(Builder& b, intrinsic::ID mode, Value* value, Value* lane,
            Value* mask, uint32_t bound = 31) {
  return b.CreateIntrinsic(mode,
                           {Members(b, mask), value, lane, b.getInt32(bound)});
}

class NvptxLowering final : public Lowering {
 public:
  NvptxLowering(const Architecture& architecture, Version ptx)
      : architecture_(architecture), ptx_(ptx) {}

  const LoweringTraits& traits() const override { return kTraits; }

  std::optional<bool> HasFeature(std::string_view name) const override {
    return nvptx::HasFeature(architecture_, ptx_, name);
  }

  void AnnotateFunction(llvm::Function& function,
                        const v1::Function& source) const override {
    const v1::LaunchBounds& bounds = source.launch_bounds();
    // PTX takes one or the other.
    if (const auto& size = bounds.required_block_size(); !size.empty()) {
      function.addFnAttr("nvvm.reqntid",
                         Format("{0},{1},{2}", size[0], size[1], size[2]));
    } else if (bounds.has_max_threads_per_block()) {
      function.addFnAttr("nvvm.maxntid",
                         std::to_string(bounds.max_threads_per_block()));
    }
    if (bounds.has_min_blocks_per_multiprocessor()) {
      function.addFnAttr(
          "nvvm.minctasm",
          std::to_string(bounds.min_blocks_per_multiprocessor()));
    }
    if (const auto& size = bounds.required_cluster_size();
        !size.empty() && Has("sm_90")) {
      function.addFnAttr("nvvm.cluster_dim",
                         Format("{0},{1},{2}", size[0], size[1], size[2]));
    }
  }

  void KeepInPlace(llvm::Argument& parameter) const override {
    parameter.addAttr(
        llvm::Attribute::get(parameter.getContext(), "nvvm.grid_constant"));
  }

  Value* ReadGrid(Builder& b, v1::Op op, unsigned axis) const override {
    return b.CreateIntrinsic(kGridRegisters[op - v1::OP_THREAD_ID][axis], {});
  }

  Value* LaneId(Builder& b) const override {
    return b.CreateIntrinsic(intrinsic::nvvm_read_ptx_sreg_laneid, {});
  }

  Value* Clock(Builder& b) const override {
    return b.CreateIntrinsic(intrinsic::nvvm_read_ptx_sreg_clock64, {});
  }

  llvm::SyncScope::ID SyncScope(llvm::LLVMContext& context,
                                v1::Scope scope) const override {
    if (scope == v1::SCOPE_SYSTEM) return llvm::SyncScope::System;
    return context.getOrInsertSyncScopeID(scope == v1::SCOPE_BLOCK ? "block"
                                                                   : "device");
  }

  void Barrier(Builder& b) const override {
    b.CreateIntrinsic(intrinsic::nvvm_barrier_cta_sync_aligned_all,
                      {b.getInt32(0)});
  }

  void WaveBarrier(Builder& b, Value* mask) const override {
    b.CreateIntrinsic(intrinsic::nvvm_bar_warp_sync, {Members(b, mask)});
  }

  Value* Ballot(Builder& b, Value* predicate, Value* mask) const override {
    Value* members = Members(b, mask);
    Value* votes = b.CreateIntrinsic(intrinsic::nvvm_vote_ballot_sync,
                                     {members, predicate});
    return b.CreateZExt(b.CreateAnd(votes, members), b.getInt64Ty());
  }

  Value* Shuffle(Builder& b, Value* value, Value* lane,
                 Value* mask) const override {
    return Shfl(b, intrinsic::nvvm_shfl_sync_idx_i32, value, lane, mask);
  }

  Value* ShuffleRelative(Builder& b, v1::Op op, Value* value, Value* distance,
                         Value* mask) const override {
    if (op == v1::OP_WAVE_SHUFFLE_UP) {
      return Shfl(b, intrinsic::nvvm_shfl_sync_up_i32, value, distance, mask,
                  0);
    }
    return Shfl(b,
                op == v1::OP_WAVE_SHUFFLE_DOWN
                    ? intrinsic::nvvm_shfl_sync_down_i32
                    : intrinsic::nvvm_shfl_sync_bfly_i32,
                value, distance, mask);
  }

  Value* Reduce(Builder& b, const WaveOperand& operand,
                Value* mask) const override {
    Value* members = mask != nullptr ? Members(b, mask) : b.getInt32(~0U);
    if (Value* sum = Redux(b, *this, operand, members)) return sum;
    return mask == nullptr ? ReduceByShuffles(b, operand) : nullptr;
  }

  Value* Scan(Builder& b, const WaveOperand& operand) const override {
    return ScanByShuffles(b, operand);
  }

  MatrixTiling TileMatrix(const v1::MatrixType& type) const override {
    return nvptx::TileMatrix(type);
  }

  Fragment LoadMatrix(Builder& b, const v1::MatrixType& type,
                      const MatrixInMemory& source) const override {
    if (!Has("sm_75") || !Has("ptx65")) return {};
    return nvptx::LoadMatrix(b, type, source);
  }

  absl::StatusOr<Fragment> MultiplyMatrices(
      Builder& b, MatrixProduct product) const override {
    return nvptx::MultiplyMatrices(b, DescribeChip(architecture_, ptx_),
                                   std::move(product));
  }

  Value* ConvertBytePair(Builder& b, Value* pair,
                         v1::Encoding encoding) const override {
    const bool is_e4m3 = encoding == v1::ENCODING_E4M3;
    if (!is_e4m3 && encoding != v1::ENCODING_E5M2) return nullptr;
    if (!Has("sm_90") && !(Has("sm_89") && Has("ptx81"))) return nullptr;
    if (pair->getType()->isIntOrIntVectorTy()) {
      Value* halves =
          b.CreateIntrinsic(is_e4m3 ? intrinsic::nvvm_e4m3x2_to_f16x2_rn
                                    : intrinsic::nvvm_e5m2x2_to_f16x2_rn,
                            {b.CreateBitCast(pair, b.getInt16Ty())});
      return b.CreateFPExt(halves,
                           pair->getType()->getWithNewType(b.getFloatTy()));
    }
    // The first operand goes to the upper byte.
    Value* bytes =
        b.CreateIntrinsic(is_e4m3 ? intrinsic::nvvm_ff_to_e4m3x2_rn
                                  : intrinsic::nvvm_ff_to_e5m2x2_rn,
                          {b.CreateExtractElement(pair, 1),
                           b.CreateExtractElement(pair, uint64_t{0})});
    return b.CreateBitCast(bytes,
                           pair->getType()->getWithNewType(b.getInt8Ty()));
  }

  void StartCopy(Builder& b, Value* shared, Value* global,
                 unsigned bytes) const override {
    if (bytes < 4 || !Has("sm_80")) {
      Lowering::StartCopy(b, shared, global, bytes);
      return;
    }
    b.CreateIntrinsic(bytes == 4 ? intrinsic::nvvm_cp_async_ca_shared_global_4
                      : bytes == 8
                          ? intrinsic::nvvm_cp_async_ca_shared_global_8
                          : intrinsic::nvvm_cp_async_cg_shared_global_16,
                      {shared, global});
  }

  void CommitCopies(Builder& b) const override {
    if (Has("sm_80"))
      b.CreateIntrinsic(intrinsic::nvvm_cp_async_commit_group, {});
  }

  // Waiting for more is always right, and the hardware's counter is small.
  void WaitForCopies(Builder& b, unsigned pending_groups) const override {
    if (!Has("sm_80")) return;
    b.CreateIntrinsic(intrinsic::nvvm_cp_async_wait_group,
                      {b.getInt32(std::min(pending_groups, 31U))});
  }

  // The top bit of a nibble would make prmt spread the byte's sign.
  Value* PermuteBytes(Builder& b, Value* low, Value* high,
                      Value* selector) const override {
    return b.CreateIntrinsic(intrinsic::nvvm_prmt,
                             {low, high, b.CreateAnd(selector, 0x7777)});
  }

  std::string MathFunction(std::string_view name,
                           llvm::Type* type) const override {
    return MathSymbol(name, type->isDoubleTy(), /*may_approximate=*/false);
  }

  // LLVM would cut an operand down to its register without a word.
  std::string CheckConstraint(std::string_view code,
                              llvm::Type* type) const override {
    constexpr std::pair<std::string_view, unsigned> kRegisterBits[] = {
        {"b", 1},  {"c", 16}, {"h", 16}, {"r", 32}, {"f", 32},
        {"l", 64}, {"N", 64}, {"d", 64}, {"q", 128}};
    const auto* found = llvm::find_if(
        kRegisterBits, [&](const auto& row) { return row.first == code; });
    if (found == std::end(kRegisterBits))
      return "NVIDIA's are b, c, h, r, f, l, d, q and n";
    unsigned bits = type->getPrimitiveSizeInBits();
    if (type->isPointerTy()) {
      // An address within shared, constant or private memory fits 32 bits.
      const unsigned space = type->getPointerAddressSpace();
      bits = space == 0 || space == kTraits.global_space ? 64 : 32;
    }
    if (bits <= found->second) return "";
    return Format("its register has {0} bits, and the operand {1}",
                  found->second, bits);
  }

  // vprintf takes the arguments as a C struct.
  void Print(Builder& b, std::string_view format,
             llvm::ArrayRef<Value*> arguments) const override {
    llvm::Function& function = *b.GetInsertBlock()->getParent();
    Value* buffer = llvm::ConstantPointerNull::get(b.getPtrTy());
    if (!arguments.empty()) {
      auto* type = llvm::StructType::get(
          b.getContext(),
          llvm::map_to_vector(arguments, std::mem_fn(&Value::getType)));
      buffer =
          Builder(&function.getEntryBlock(), function.getEntryBlock().begin())
              .CreateAlloca(type);
      for (unsigned i = 0; i < arguments.size(); ++i) {
        b.CreateStore(arguments[i], b.CreateStructGEP(type, buffer, i));
      }
    }
    Value* text = b.CreateGlobalString(format, "", kTraits.global_space);
    b.CreateCall(function.getParent()->getOrInsertFunction(
                     "vprintf", b.getInt32Ty(), b.getPtrTy(), b.getPtrTy()),
                 {b.CreateAddrSpaceCast(text, b.getPtrTy()), buffer});
  }

  absl::StatusOr<Value*> CallBuiltin(
      Builder& b, std::string_view name, llvm::Type* result,
      llvm::ArrayRef<Value*> arguments) const override {
    return builtins::CallBuiltin({DescribeChip(architecture_, ptx_), *this}, b,
                                 name, result, arguments);
  }

  std::vector<v1::Builtin> ListBuiltins() const override {
    return builtins::ListBuiltins({DescribeChip(architecture_, ptx_), *this},
                                  "nvptx64-nvidia-cuda");
  }

 private:
  bool Has(std::string_view feature) const {
    return HasFeature(feature) == true;
  }

  const Architecture& architecture_;
  Version ptx_;
};

}  // namespace

std::unique_ptr<Lowering> CreateLowering(const Architecture& architecture,
                                         Version ptx) {
  return std::make_unique<NvptxLowering>(architecture, ptx);
}

}  // namespace kiln::nvptx
