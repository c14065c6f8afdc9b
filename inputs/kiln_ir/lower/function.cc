#include "inputs/kiln_ir/lower/function.h"

#include <string>
#include <vector>

#include "core/byte_floats.h"
#include "core/conversions.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "inputs/kiln_ir/lower/aggregates.h"
#include "inputs/kiln_ir/lower/arithmetic.h"
#include "inputs/kiln_ir/lower/calls.h"
#include "inputs/kiln_ir/lower/matrices.h"
#include "inputs/kiln_ir/lower/memory.h"
#include "inputs/kiln_ir/lower/parameter_copies.h"
#include "inputs/kiln_ir/lower/pointers.h"
#include "inputs/kiln_ir/lower/threads.h"
#include "inputs/kiln_ir/lower/wave_sums.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace kiln::lower {
namespace {

using llvm::Value;

class FunctionLowering {
 public:
  FunctionLowering(const ModuleContext& module, int index)
      : module_(module),
        source_(module.source.module().functions(index)),
        function_(
            llvm::cast<llvm::Function>(*module.symbols.Get(source_.name()))),
        b_(function_.getContext()),
        c_{b_, module.target, module.types},
        location_{.function = index},
        blocks_(source_.blocks_size()) {
    for (int i = 0; i < source_.blocks_size(); ++i) {
      block_indices_[source_.blocks(i).name()] = i;
    }
  }

  // A block is lowered after one of its predecessors, and so after all that
  // dominate it: each value is known before its uses.
  absl::Status Run() {
    module_.lines.BeginFunction(source_, function_);
    b_.SetInsertPoint(Reach(0));
    b_.SetCurrentDebugLocation(module_.lines.Locate(source_.position()));
    ReceiveParameters();
    // NOLINTNEXTLINE(modernize-loop-convert): it grows in the loop.
    for (size_t next = 0; next < reached_.size(); ++next) {
      location_.block = reached_[next];
      b_.SetInsertPoint(blocks_[location_.block]);
      const v1::Block& block = source_.blocks(location_.block);
      for (int i = 0; i < block.operations_size(); ++i) {
        location_.operation = i;
        KILN_RETURN_IF_ERROR(Lower(block.operations(i)));
      }
    }
    for (llvm::LoadInst* parameter : loaded_parameters_)
      ReadInPlace(*parameter);
    return absl::OkStatus();
  }

 private:
  void ReceiveParameters() {
    for (int i = 0; i < source_.parameters_size(); ++i) {
      llvm::Argument* argument = function_.getArg(i);
      const std::string& name = source_.parameters(i).name();
      argument->setName(NameForLlvm(name));
      values_[name] = argument;
      if (source_.parameters(i).by_address()) {
        values_[name] = b_.CreateAddrSpaceCast(argument, b_.getPtrTy());
      } else if (argument->hasPointeeInMemoryValueAttr()) {
        llvm::Type* type = c_.types.Lower(source_.parameters(i).type());
        values_[name] = loaded_parameters_.emplace_back(
            b_.CreateAlignedLoad(type, argument, argument->getParamAlign()));
      }
    }
  }

  static llvm::StringRef NameForLlvm(llvm::StringRef name) {
    return name.split('\0').first;
  }

  // Its parameters are the phi nodes that it starts with. A matrix has one for
  // each run, since LLVM does not take a phi node of a struct apart.
  llvm::BasicBlock* Reach(int index) {
    if (blocks_[index] != nullptr) return blocks_[index];
    const v1::Block& source = source_.blocks(index);
    auto* block = llvm::BasicBlock::Create(
        b_.getContext(), NameForLlvm(source.name()), &function_);
    for (const v1::Parameter& parameter : source.parameters()) {
      llvm::Type* type = c_.types.Lower(parameter.type());
      const auto add_phi = [&](llvm::Type* of) -> Value* {
        auto* phi = llvm::PHINode::Create(of, 2);
        phi->insertInto(block, block->getFirstNonPHIIt());
        return phi;
      };
      Builder at_end(block);
      values_[parameter.name()] =
          c_.types.MatrixOf(type) == nullptr
              ? add_phi(type)
              : PackMatrix(at_end, type,
                           llvm::map_to_vector(type->subtypes(), add_phi));
    }
    reached_.push_back(index);
    return blocks_[index] = block;
  }

  Value* Operand(const std::string& name) {
    Value* local = values_.lookup(name);
    return local != nullptr ? local : module_.symbols.Get(name);
  }

  absl::Status Lower(const v1::Operation& operation) {
    b_.SetCurrentDebugLocation(module_.lines.Locate(operation.position()));
    llvm::SmallVector<Value*> x;
    for (const std::string& name : operation.args()) x.push_back(Operand(name));
    const absl::StatusOr<Value*> value = Emit(operation, x);
    if (!value.ok()) {
      return module_.source.Error(
          operation.op() == v1::OP_BUILTIN ? codes::kInvalidBuiltin
                                           : codes::kInvalidKilnIr,
          location_, std::string(value.status().message()),
          module_.diagnostics);
    }
    if (!operation.result().empty()) values_[operation.result()] = *value;
    return absl::OkStatus();
  }

  absl::StatusOr<Value*> Emit(const v1::Operation& operation, Operands x) {
    // ir.proto numbers the operations in groups.
    const v1::Op op = operation.op();
    if (op >= v1::OP_BRANCH) return Terminate(operation, x);
    if (op >= v1::OP_CALL) {
      const bool direct =
          op == v1::OP_CALL && !values_.contains(operation.args(0));
      return EmitCall(c_, operation, x, direct);
    }
    if (op >= v1::OP_WAVE_REDUCE) return EmitWaveSum(c_, operation, x);
    if (op >= v1::OP_THREAD_ID) return EmitThreads(c_, operation, x);
    if (op >= v1::OP_MATRIX_LOAD) {
      KILN_RETURN_IF_ERROR(CheckWavesAreFull());
      return EmitMatrix(c_, operation, x);
    }
    if (op >= v1::OP_ALLOCATE) return EmitMemory(c_, operation, x);
    if (op >= v1::OP_BUILD) return EmitAggregate(c_, operation, x);
    if (op == v1::OP_CONSTANT) return Constant(operation);
    if (op == v1::OP_SELECT) return b_.CreateSelect(x[0], x[1], x[2]);
    llvm::Type* type = operation.has_type() ? c_.types.Lower(operation.type())
                                            : x[0]->getType();
    if (c_.types.MatrixOf(type) == nullptr) return Compute(operation, x, type);
    return MapMatrices(c_, type, x, [&](Operands runs) {
      return Compute(operation, runs, type->getStructElementType(0));
    });
  }

  absl::Status CheckWavesAreFull() const {
    const v1::LaunchBounds& bounds = source_.launch_bounds();
    const unsigned lanes = c_.target.traits().wave_size;
    const auto& size = bounds.required_block_size();
    if (size.empty() ? !bounds.has_max_threads_per_block() ||
                           bounds.max_threads_per_block() >= lanes
                     : size[0] * size[1] * size[2] % lanes == 0) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        Format("a matrix takes full waves, of {0} lanes on {1}, which the "
               "kernel's launch bounds rule out",
               lanes, module_.job.architecture));
  }

  // Arithmetic, a comparison, or a conversion to `type`.
  Value* Compute(const v1::Operation& operation, Operands x, llvm::Type* type) {
    const v1::Op op = operation.op();
    if (operation.encoding() != v1::ENCODING_UNSPECIFIED)
      return ConvertByteFloat(b_, c_.target, x[0], type, operation.encoding());
    if (op >= v1::OP_CONVERT) return Convert(op, x[0], type);
    if (x[0]->getType()->isPointerTy() &&
        (op == v1::OP_EQ || op == v1::OP_NE)) {
      Value* equal = PointersEqual(c_, x[0], x[1]);
      return op == v1::OP_EQ ? equal : b_.CreateNot(equal);
    }
    return EmitArithmetic(b_, c_.target, op, x, operation.no_overflow());
  }

  Value* Constant(const v1::Operation& operation) {
    llvm::Type* type = c_.types.Lower(operation.type());
    if (operation.constant().undefined()) {
      return b_.CreateFreeze(llvm::PoisonValue::get(type));
    }
    return module_.symbols.Lower(operation.constant(), type);
  }

  Value* Convert(v1::Op op, Value* value, llvm::Type* type) {
    const bool has_pointer =
        value->getType()->isPointerTy() || type->isPointerTy();
    if (op == v1::OP_BITCAST) {
      return has_pointer ? BitcastPointer(c_, value, type)
                         : b_.CreateBitCast(value, type);
    }
    return has_pointer ? CastPointer(c_, value, type)
                       : ConvertNumber(b_, value, type, op == v1::OP_CONVERT_S);
  }

  // Passes the edge's arguments as coming from the current block.
  llvm::BasicBlock* Follow(const v1::Edge& edge) {
    llvm::BasicBlock* target = Reach(block_indices_.at(edge.block()));
    auto phi = target->begin();
    for (const std::string& name : edge.args()) {
      Value* argument = Operand(name);
      for (Value* part : c_.types.MatrixOf(argument->getType()) == nullptr
                             ? Fragment{argument}
                             : UnpackMatrix(b_, argument)) {
        llvm::cast<llvm::PHINode>(*phi++).addIncoming(part,
                                                      b_.GetInsertBlock());
      }
    }
    return target;
  }

  // For one of several edges. A phi node cannot tell two edges from the same
  // block apart, so one with arguments gets a block of its own.
  llvm::BasicBlock* Fork(const v1::Edge& edge) {
    if (edge.args().empty()) return Follow(edge);
    const Builder::InsertPointGuard restore(b_);
    auto* own = llvm::BasicBlock::Create(b_.getContext(), "", &function_);
    b_.SetInsertPoint(own);
    b_.CreateBr(Follow(edge));
    return own;
  }

  Value* Switch(const v1::Operation& operation, Value* value) {
    llvm::SwitchInst* branch =
        b_.CreateSwitch(value, Fork(*operation.edges().rbegin()));
    for (const v1::Edge& edge : operation.edges()) {
      llvm::BasicBlock* target = edge.cases().empty() ? nullptr : Fork(edge);
      for (const int64_t number : edge.cases()) {
        branch->addCase(
            b_.getInt(llvm::APInt(64, number, /*isSigned=*/true)
                          .sextOrTrunc(value->getType()->getIntegerBitWidth())),
            target);
      }
    }
    return branch;
  }

  // Only a warning: the name may be another plugin's, or a later release's.
  void WarnOfUnknownNames(const v1::TargetCondition& condition) const {
    const auto check = [&](std::string_view what, const std::string& name,
                           auto knows) {
      if (llvm::any_of(module_.targets, knows)) return;
      module_.diagnostics.Warning(
          codes::kUnknownCondition,
          Format("no plugin has the {0} '{1}', so a condition on it never "
                 "holds; `kiln targets` lists the names",
                 what, name),
          {.function = source_.name()});
    };
    const std::string& named = condition.target();
    const auto is_named = [&](const auto& target) {
      return named.empty() || target->traits().name == named;
    };
    check("target", named, is_named);
    for (const std::string& architecture : condition.architectures()) {
      check(
          named.empty() ? "architecture" : named + " architecture",
          architecture, [&](const auto& target) {
            return is_named(target) &&
                   target
                       ->FindArchitecture(llvm::StringRef(architecture).lower())
                       .ok();
          });
    }
  }

  absl::StatusOr<bool> Holds(const v1::TargetCondition& condition) const {
    WarnOfUnknownNames(condition);
    const std::string_view name = module_.traits.name;
    if (!condition.target().empty() && condition.target() != name) return false;
    const llvm::StringRef architecture =
        llvm::StringRef(module_.job.architecture).split(':').first;
    bool holds =
        condition.architectures().empty() ||
        llvm::any_of(condition.architectures(), [&](llvm::StringRef listed) {
          return listed.equals_insensitive(architecture);
        });
    holds &= condition.wave_size() == 0 ||
             condition.wave_size() == c_.target.traits().wave_size;
    for (const std::string& feature : condition.features()) {
      const std::optional<bool> has = c_.target.HasFeature(feature);
      if (!has.has_value()) {
        return absl::InvalidArgumentError(
            Format("the target {0} has no feature named '{1}'", name, feature));
      }
      holds &= *has;
    }
    return holds;
  }

  absl::StatusOr<Value*> Terminate(const v1::Operation& operation, Operands x) {
    switch (operation.op()) {
      case v1::OP_BRANCH:
        return b_.CreateBr(Follow(operation.edges(0)));
      case v1::OP_BRANCH_IF: {
        llvm::BasicBlock* if_true = Fork(operation.edges(0));
        return b_.CreateCondBr(x[0], if_true, Fork(operation.edges(1)));
      }
      case v1::OP_BRANCH_IF_TARGET: {
        KILN_ASSIGN_OR_RETURN(const bool holds, Holds(operation.condition()));
        return b_.CreateBr(Follow(operation.edges(holds ? 0 : 1)));
      }
      case v1::OP_SWITCH:
        return Switch(operation, x[0]);
      case v1::OP_RETURN:
        return x.empty() ? b_.CreateRetVoid() : b_.CreateRet(x[0]);
      case v1::OP_TRAP:
        b_.CreateIntrinsic(llvm::Intrinsic::trap, {});
        return b_.CreateUnreachable();
      default:
        return b_.CreateUnreachable();
    }
  }

  const ModuleContext& module_;
  const v1::Function& source_;
  llvm::Function& function_;
  Builder b_;
  Context c_;
  ir::Location location_;
  llvm::DenseMap<llvm::StringRef, Value*> values_;
  llvm::DenseMap<llvm::StringRef, int> block_indices_;
  // By index; null until a branch reaches it.
  std::vector<llvm::BasicBlock*> blocks_;
  std::vector<int> reached_;
  std::vector<llvm::LoadInst*> loaded_parameters_;
};

}  // namespace

absl::Status LowerFunction(const ModuleContext& module, int index) {
  return FunctionLowering(module, index).Run();
}

}  // namespace kiln::lower
