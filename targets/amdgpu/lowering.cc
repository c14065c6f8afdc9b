#include "targets/amdgpu/lowering.h"

#include <algorithm>
#include <string>

#include "core/builtins/builtins.h"
#include "core/byte_floats.h"
#include "core/kernels.h"
#include "core/text.h"
#include "core/words.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"
#include "targets/amdgpu/builtins/catalog.h"
#include "targets/amdgpu/math.h"
#include "targets/amdgpu/matrices.h"
#include "targets/amdgpu/wave_sums.h"

namespace kiln::amdgpu {
namespace {

using llvm::AtomicOrdering;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

constexpr intrinsic::ID kThreadIds[] = {intrinsic::amdgcn_workitem_id_x,
                                        intrinsic::amdgcn_workitem_id_y,
                                        intrinsic::amdgcn_workitem_id_z};
constexpr intrinsic::ID kBlockIds[] = {intrinsic::amdgcn_workgroup_id_x,
                                       intrinsic::amdgcn_workgroup_id_y,
                                       intrinsic::amdgcn_workgroup_id_z};

// In the implicit arguments of code object versions 5 and 6.
constexpr unsigned kBlockCountOffset = 0;  // hidden_block_count_x, y, z: i32
constexpr unsigned kGroupSizeOffset = 12;  // hidden_group_size_x, y, z: i16
constexpr unsigned kRemainderOffset = 18;  // hidden_remainder_x, y, z: i16

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kSimdsPerUnit = 4;

llvm::LoadInst* ImplicitArgument(Builder& b, llvm::Type* type, unsigned offset,
                                 unsigned axis) {
  const unsigned size = type->getIntegerBitWidth() / 8;
  Value* address = b.CreateConstInBoundsGEP1_32(
      b.getInt8Ty(), b.CreateIntrinsic(intrinsic::amdgcn_implicitarg_ptr, {}),
      offset + axis * size);
  llvm::LoadInst* load = b.CreateAlignedLoad(type, address, llvm::Align(size));
  llvm::MDNode* empty = llvm::MDNode::get(b.getContext(), {});
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, empty);
  load->setMetadata(llvm::LLVMContext::MD_noundef, empty);
  return load;
}

// The hardware's barriers order nothing in memory.
void FencedBarrier(Builder& b, intrinsic::ID barrier,
                   llvm::StringRef scope_name) {
  const llvm::SyncScope::ID scope =
      b.getContext().getOrInsertSyncScopeID(scope_name);
  b.CreateFence(AtomicOrdering::Release, scope);
  b.CreateIntrinsic(barrier, {});
  b.CreateFence(AtomicOrdering::Acquire, scope);
}

Value* ActiveWhere(Builder& b, Value* predicate, unsigned wave_size) {
  return b.CreateZExt(b.CreateIntrinsic(intrinsic::amdgcn_ballot,
                                        {b.getIntNTy(wave_size)}, {predicate}),
                      b.getInt64Ty());
}

// On gfx10 nothing moves a vector across the halves of a wave of 64. This reads
// one source lane at a time, in a loop that the whole wave runs.
Value* ShuffleByReadingLanes(Builder& b, Value* value, Value* lane) {
  llvm::BasicBlock* before = b.GetInsertBlock();
  auto* loop =
      llvm::BasicBlock::Create(b.getContext(), "", before->getParent());
  auto* after =
      llvm::BasicBlock::Create(b.getContext(), "", before->getParent());
  Value* active = ActiveWhere(b, b.getTrue(), 64);
  b.CreateBr(loop);

  b.SetInsertPoint(loop);
  llvm::PHINode* waiting = b.CreatePHI(b.getInt64Ty(), 2);
  llvm::PHINode* so_far = b.CreatePHI(b.getInt32Ty(), 2);
  const auto read = [&](Value* what, Value* from) {
    return b.CreateIntrinsic(intrinsic::amdgcn_readlane, {b.getInt32Ty()},
                             {what, from});
  };
  Value* first = b.CreateBinaryIntrinsic(intrinsic::cttz, waiting, b.getTrue());
  Value* source = read(lane, b.CreateTrunc(first, b.getInt32Ty()));
  Value* served = b.CreateICmpEQ(lane, source);
  Value* result = b.CreateSelect(served, read(value, source), so_far);
  Value* rest = b.CreateAnd(waiting, b.CreateNot(ActiveWhere(b, served, 64)));
  waiting->addIncoming(active, before);
  waiting->addIncoming(rest, loop);
  so_far->addIncoming(value, before);
  so_far->addIncoming(result, loop);
  b.CreateCondBr(b.CreateIsNull(rest), after, loop);
  b.SetInsertPoint(after);
  return result;
}

bool HasWholeWaves(const llvm::Function& function, unsigned wave_size) {
  const std::vector<uint32_t> range =
      NumbersInAttribute(function, "amdgpu-flat-work-group-size");
  return range.size() == 2 && range[0] == range[1] && range[0] % wave_size == 0;
}

class AmdgpuLowering final : public Lowering {
 public:
  explicit AmdgpuLowering(const llvm::MCSubtargetInfo& chip)
      : chip_(chip),
        generation_(llvm::AMDGPU::getIsaVersion(chip.getCPU()).Major),
        traits_{
            .global_space = llvm::AMDGPUAS::GLOBAL_ADDRESS,
            .shared_space = llvm::AMDGPUAS::LOCAL_ADDRESS,
            .constant_space = llvm::AMDGPUAS::CONSTANT_ADDRESS,
            .private_space = llvm::AMDGPUAS::PRIVATE_ADDRESS,
            .wave_size = chip.checkFeatures("+wavefrontsize64") ? 64U : 32U,
            .casts_keep_null = true,
            .parameter_space = llvm::AMDGPUAS::CONSTANT_ADDRESS,
            .parameter_attribute = llvm::Attribute::ByRef,
        } {}

  const LoweringTraits& traits() const override { return traits_; }

  std::optional<bool> HasFeature(std::string_view name) const override {
    for (const llvm::SubtargetFeatureKV& feature :
         chip_.getAllProcessorFeatures()) {
      if (name == feature.Key) return chip_.hasFeature(feature.Value);
    }
    return std::nullopt;
  }

  void AnnotateFunction(llvm::Function& function,
                        const v1::Function& source) const override {
    // So that it is not linked with code for waves of the other size.
    function.addFnAttr("target-features",
                       Format("+wavefrontsize{0}", traits_.wave_size));
    if (!source.kernel()) return;
    // A grid is made of whole blocks.
    function.addFnAttr("uniform-work-group-size", "true");

    const v1::LaunchBounds& bounds = source.launch_bounds();
    unsigned least = 1;
    unsigned most = bounds.has_max_threads_per_block()
                        ? bounds.max_threads_per_block()
                        : kMaxThreads;
    if (const auto& size = bounds.required_block_size(); !size.empty()) {
      least = most = size[0] * size[1] * size[2];
      llvm::SmallVector<llvm::Metadata*> sizes;
      for (const uint32_t extent : size) {
        sizes.push_back(llvm::ConstantAsMetadata::get(
            Builder(function.getContext()).getInt32(extent)));
      }
      function.setMetadata("reqd_work_group_size",
                           llvm::MDNode::get(function.getContext(), sizes));
    }
    function.addFnAttr("amdgpu-flat-work-group-size",
                       Format("{0},{1}", least, most));
    if (bounds.has_min_blocks_per_multiprocessor()) {
      const uint64_t waves = uint64_t{bounds.min_blocks_per_multiprocessor()} *
                             llvm::divideCeil(most, traits_.wave_size);
      function.addFnAttr(
          "amdgpu-waves-per-eu",
          std::to_string(std::min<uint64_t>(
              llvm::divideCeil(waves, kSimdsPerUnit), kMaxThreads)));
    }
    if (const auto& size = bounds.required_cluster_size();
        !size.empty() && HasFeature("clusters") == true) {
      function.addFnAttr("amdgpu-cluster-dims",
                         Format("{0},{1},{2}", size[0], size[1], size[2]));
    }
  }

  Value* ReadGrid(Builder& b, v1::Op op, unsigned axis) const override {
    if (op == v1::OP_THREAD_ID) return b.CreateIntrinsic(kThreadIds[axis], {});
    if (op == v1::OP_BLOCK_ID) return b.CreateIntrinsic(kBlockIds[axis], {});
    if (op == v1::OP_GRID_SIZE) {
      return ImplicitArgument(b, b.getInt32Ty(), kBlockCountOffset, axis);
    }
    llvm::LoadInst* size =
        ImplicitArgument(b, b.getInt16Ty(), kGroupSizeOffset, axis);
    size->setMetadata(
        llvm::LLVMContext::MD_range,
        llvm::MDBuilder(b.getContext())
            .createRange(llvm::APInt(16, 1), llvm::APInt(16, kMaxThreads + 1)));
    const llvm::Function& function = *b.GetInsertBlock()->getParent();
    if (!function.hasKernelCallingConv() ||
        function.getFnAttribute("uniform-work-group-size").getValueAsString() ==
            "true") {
      return b.CreateZExt(size, b.getInt32Ty());
    }
    // A kernel of another front end, whose grid may end in a partial block.
    Value* block = ReadGrid(b, v1::OP_BLOCK_ID, axis);
    Value* is_whole =
        b.CreateICmpULT(block, ReadGrid(b, v1::OP_GRID_SIZE, axis));
    return b.CreateZExt(
        b.CreateSelect(
            is_whole, size,
            ImplicitArgument(b, b.getInt16Ty(), kRemainderOffset, axis)),
        b.getInt32Ty());
  }

  // The count of the lanes below this one.
  Value* LaneId(Builder& b) const override {
    Value* all = b.getInt32(~0U);
    Value* low =
        b.CreateIntrinsic(intrinsic::amdgcn_mbcnt_lo, {all, b.getInt32(0)});
    return traits_.wave_size == 32
               ? low
               : b.CreateIntrinsic(intrinsic::amdgcn_mbcnt_hi, {all, low});
  }

  // Not the cycle counter, which has only 20 bits on gfx10.3 and gfx11.
  Value* Clock(Builder& b) const override {
    return b.CreateIntrinsic(intrinsic::readsteadycounter, {});
  }

  llvm::SyncScope::ID SyncScope(llvm::LLVMContext& context,
                                v1::Scope scope) const override {
    if (scope == v1::SCOPE_SYSTEM) return llvm::SyncScope::System;
    return context.getOrInsertSyncScopeID(scope == v1::SCOPE_BLOCK ? "workgroup"
                                                                   : "agent");
  }

  // The hardware's atomics may not work on the host's or a peer's memory, so
  // without these promises LLVM makes many of them compare-exchange loops.
  Value* Atomic(Builder& b, const AtomicUpdate& update) const override {
    auto* atomic = llvm::cast<llvm::Instruction>(Lowering::Atomic(b, update));
    if (update.scope != v1::SCOPE_SYSTEM) {
      llvm::MDNode* empty = llvm::MDNode::get(b.getContext(), {});
      atomic->setMetadata("amdgpu.no.fine.grained.memory", empty);
      atomic->setMetadata("amdgpu.no.remote.memory", empty);
    }
    return atomic;
  }

  void Barrier(Builder& b) const override {
    FencedBarrier(b, intrinsic::amdgcn_s_barrier, "workgroup");
  }

  // The lanes of a wave run in step, so the masks below have nothing to wait
  // for.
  void WaveBarrier(Builder& b, Value*) const override {
    FencedBarrier(b, intrinsic::amdgcn_wave_barrier, "wavefront");
  }

  Value* Ballot(Builder& b, Value* predicate, Value* mask) const override {
    return b.CreateAnd(ActiveWhere(b, predicate, traits_.wave_size), mask);
  }

  // With waves of 64, the ds_bpermute of gfx10 and gfx11 stays within each
  // half.
  Value* Shuffle(Builder& b, Value* value, Value* lane, Value*) const override {
    if (traits_.wave_size == 64 && generation_ == 10) {
      return ShuffleByReadingLanes(b, value, lane);
    }
    if (traits_.wave_size == 64 && generation_ == 11) {
      return b.CreateIntrinsic(intrinsic::amdgcn_wave_shuffle, {b.getInt32Ty()},
                               {value, lane});
    }
    return b.CreateIntrinsic(intrinsic::amdgcn_ds_bpermute,
                             {b.CreateShl(lane, 2), value});
  }

  Value* Reduce(Builder& b, const WaveOperand& operand,
                Value* mask) const override {
    if (mask != nullptr) return nullptr;
    Value* last = b.getInt32(traits_.wave_size - 1);
    if (!HasWholeWaves(*b.GetInsertBlock()->getParent(), traits_.wave_size)) {
      Value* lanes = b.CreateUnaryIntrinsic(
          intrinsic::ctpop, ActiveWhere(b, b.getTrue(), traits_.wave_size));
      last = b.CreateSub(b.CreateTrunc(lanes, b.getInt32Ty()), b.getInt32(1));
    }
    return ReadLane(b, Scan(b, operand), last);
  }

  Value* Scan(Builder& b, const WaveOperand& operand) const override {
    return ScanWave(b, operand, generation_, traits_.wave_size);
  }

  MatrixTiling TileMatrix(const v1::MatrixType& type) const override {
    return amdgpu::TileMatrix(type, generation_, traits_.wave_size);
  }

  absl::StatusOr<Fragment> MultiplyMatrices(
      Builder& b, MatrixProduct product) const override {
    return amdgpu::MultiplyMatrices(b, DescribeChip(chip_), std::move(product));
  }

  // The same instructions mean the FNUZ formats on gfx942, and OCP's after it.
  Value* ConvertBytePair(Builder& b, Value* pair,
                         v1::Encoding encoding) const override {
    const bool has_fnuz =
        generation_ == 9 && HasFeature("gfx950-insts") != true;
    const bool is_fp8 =
        encoding == (has_fnuz ? v1::ENCODING_E4M3_FNUZ : v1::ENCODING_E4M3);
    const bool is_bf8 =
        encoding == (has_fnuz ? v1::ENCODING_E5M2_FNUZ : v1::ENCODING_E5M2);
    if ((!is_fp8 && !is_bf8) || HasFeature("fp8-conversion-insts") != true)
      return nullptr;
    if (pair->getType()->isIntOrIntVectorTy()) {
      return b.CreateIntrinsic(is_fp8 ? intrinsic::amdgcn_cvt_pk_f32_fp8
                                      : intrinsic::amdgcn_cvt_pk_f32_bf8,
                               {ToWords(b, pair)[0], b.getFalse()});
    }
    // The instruction does not saturate, and the clamp would lose a NaN.
    const float most =
        llvm::APFloat::getLargest(*FloatFormatOf(encoding)).convertToFloat();
    const auto clamped = [&](uint64_t index) {
      Value* value = b.CreateExtractElement(pair, index);
      Value* middle =
          b.CreateIntrinsic(intrinsic::amdgcn_fmed3, {b.getFloatTy()},
                            {value, llvm::ConstantFP::get(b.getFloatTy(), most),
                             llvm::ConstantFP::get(b.getFloatTy(), -most)});
      return b.CreateSelect(b.CreateFCmpUNO(value, value), value, middle);
    };
    Value* word = b.CreateIntrinsic(
        is_fp8 ? intrinsic::amdgcn_cvt_pk_fp8_f32
               : intrinsic::amdgcn_cvt_pk_bf8_f32,
        {clamped(0), clamped(1), b.getInt32(0), b.getFalse()});
    return FromWords(b, word, pair->getType()->getWithNewType(b.getInt8Ty()));
  }

  // v_perm_b32 has a byte for each index, not a nibble.
  Value* PermuteBytes(Builder& b, Value* low, Value* high,
                      Value* selector) const override {
    Value* bytes = b.CreateAnd(selector, 0x7777);
    bytes = b.CreateAnd(b.CreateOr(bytes, b.CreateShl(bytes, 8)), 0x00ff00ff);
    bytes = b.CreateAnd(b.CreateOr(bytes, b.CreateShl(bytes, 4)), 0x07070707);
    return b.CreateIntrinsic(intrinsic::amdgcn_perm, {high, low, bytes});
  }

  std::string MathFunction(std::string_view name,
                           llvm::Type* type) const override {
    return MathSymbol(name, type->isDoubleTy(), /*may_approximate=*/false);
  }

  // The backend lowers it as the job's options say.
  void Print(Builder& b, std::string_view format,
             llvm::ArrayRef<Value*> arguments) const override {
    llvm::SmallVector<Value*> all = {b.CreateAddrSpaceCast(
        b.CreateGlobalString(format, "", traits_.constant_space),
        b.getPtrTy())};
    llvm::append_range(all, arguments);
    b.CreateCall(
        b.GetInsertBlock()->getModule()->getOrInsertFunction(
            "printf", llvm::FunctionType::get(b.getInt32Ty(), b.getPtrTy(),
                                              /*isVarArg=*/true)),
        all);
  }

  absl::StatusOr<Value*> CallBuiltin(
      Builder& b, std::string_view name, llvm::Type* result,
      llvm::ArrayRef<Value*> arguments) const override {
    return builtins::CallBuiltin({DescribeChip(chip_), *this}, b, name, result,
                                 arguments);
  }

  std::vector<v1::Builtin> ListBuiltins() const override {
    return builtins::ListBuiltins({DescribeChip(chip_), *this},
                                  chip_.getTargetTriple().str());
  }

 private:
  const llvm::MCSubtargetInfo& chip_;
  unsigned generation_;
  LoweringTraits traits_;
};

}  // namespace

std::unique_ptr<Lowering> CreateLowering(const llvm::MCSubtargetInfo& chip) {
  return std::make_unique<AmdgpuLowering>(chip);
}

}  // namespace kiln::amdgpu
