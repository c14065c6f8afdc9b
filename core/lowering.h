// What a target contributes to turning Kiln IR into LLVM IR. docs/ir.md says
// what each operation must do.

#ifndef KILN_CORE_LOWERING_H_
#define KILN_CORE_LOWERING_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/matrices.h"
#include "kiln/v1/compiler.pb.h"
#include "kiln/v1/ir.pb.h"
#include "llvm/IR/IRBuilder.h"

namespace kiln {

using Builder = llvm::IRBuilder<>;

struct LoweringTraits {
  // LLVM's numbers for the spaces. They differ from each other and from 0,
  // which is the generic space.
  unsigned global_space;
  unsigned shared_space;
  unsigned constant_space;
  unsigned private_space;

  unsigned wave_size;

  // Whether addrspacecast itself maps a shared or private null to null, and
  // back. If not, core tests for it.
  bool casts_keep_null;

  // How a kernel gets a parameter that is not a plain number or a pointer: as a
  // pointer into this space, with this attribute (ByVal or ByRef).
  unsigned parameter_space;
  llvm::Attribute::AttrKind parameter_attribute;
};

struct AtomicUpdate {
  llvm::AtomicRMWInst::BinOp operation;
  llvm::Value* pointer;
  llvm::Value* value;
  llvm::Align alignment;
  llvm::AtomicOrdering ordering;
  v1::Scope scope;
  bool is_volatile;
};

// The operand of a reduction or a scan, and how two values are combined.
struct WaveOperand {
  v1::Op op;
  llvm::Value* value;
  llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> combine;
};

// For one job. The methods that take a Builder emit code at its position, the
// end of an unfinished block, and may leave it at the end of a new one. Their
// operands have been validated. A `mask` is an i64, all ones if the operation
// has none.
class Lowering {
 public:
  virtual ~Lowering() = default;

  virtual const LoweringTraits& traits() const = 0;

  // For TargetCondition.features. Nothing if no architecture of the target has
  // a feature of that name.
  virtual std::optional<bool> HasFeature(std::string_view name) const = 0;

  // Adds the target's attributes, such as launch bounds, to a function that is
  // about to be defined. A kernel has its calling convention already.
  virtual void AnnotateFunction(llvm::Function& function,
                                const v1::Function& source) const = 0;

  // `op` is OP_THREAD_ID, OP_BLOCK_ID, OP_BLOCK_SIZE or OP_GRID_SIZE, and
  // `axis` 0 to 2.
  virtual llvm::Value* ReadGrid(Builder& b, v1::Op op, unsigned axis) const = 0;
  virtual llvm::Value* LaneId(Builder& b) const = 0;
  virtual llvm::Value* Clock(Builder& b) const = 0;

  virtual llvm::SyncScope::ID SyncScope(llvm::LLVMContext& context,
                                        v1::Scope scope) const = 0;
  // Returns the old value. The default is an atomicrmw.
  virtual llvm::Value* Atomic(Builder& b, const AtomicUpdate& update) const;

  virtual void Barrier(Builder& b) const = 0;
  virtual void WaveBarrier(Builder& b, llvm::Value* mask) const = 0;
  // Returns an i64 with bits for the lanes in `mask` alone.
  virtual llvm::Value* Ballot(Builder& b, llvm::Value* predicate,
                              llvm::Value* mask) const = 0;
  // `value` is an i32, and `lane` less than the wave size.
  virtual llvm::Value* Shuffle(Builder& b, llvm::Value* value,
                               llvm::Value* lane, llvm::Value* mask) const = 0;
  // `op` is OP_WAVE_SHUFFLE_UP, _DOWN or _XOR, and `distance` less than the
  // wave size. The default works the lane out, and calls Shuffle.
  virtual llvm::Value* ShuffleRelative(Builder& b, v1::Op op,
                                       llvm::Value* value,
                                       llvm::Value* distance,
                                       llvm::Value* mask) const;

  // These return null to leave the work to Shuffle. Without a `mask`, which is
  // then null, all the lanes that the wave has take part: they are its first.
  virtual llvm::Value* Reduce(Builder& b, const WaveOperand& operand,
                              llvm::Value* mask) const {
    return nullptr;
  }
  virtual llvm::Value* Scan(Builder& b, const WaveOperand& operand) const {
    return nullptr;
  }

  // The default spreads each row evenly, for a target that cannot multiply. An
  // accumulator's tiling may not depend on its element.
  virtual MatrixTiling TileMatrix(const v1::MatrixType& type) const;
  // Returns nothing to leave the work to plain loads.
  virtual Fragment LoadMatrix(Builder& b, const v1::MatrixType& type,
                              const MatrixInMemory& source) const {
    return {};
  }
  // A failed status holds the message for the user. The default refuses.
  virtual absl::StatusOr<Fragment> MultiplyMatrices(
      Builder& b, MatrixProduct product) const;

  // Between a <2 x float> and the <2 x i8> of two 8-bit floats, either way.
  // Returns null if the chip has no instruction for it.
  virtual llvm::Value* ConvertBytePair(Builder& b, llvm::Value* pair,
                                       v1::Encoding encoding) const {
    return nullptr;
  }

  // Copies `bytes`, a power of two up to 16 that both pointers are aligned to.
  // The default does so at once, and has nothing to wait for.
  virtual void StartCopy(Builder& b, llvm::Value* shared, llvm::Value* global,
                         unsigned bytes) const;
  virtual void CommitCopies(Builder& b) const {}
  virtual void WaitForCopies(Builder& b, unsigned pending_groups) const {}

  // Marks a kernel's parameter in memory that nothing writes, so that its
  // address can be used without a copy.
  virtual void KeepInPlace(llvm::Argument& parameter) const {}

  // The default uses shifts.
  virtual llvm::Value* PermuteBytes(Builder& b, llvm::Value* low,
                                    llvm::Value* high,
                                    llvm::Value* selector) const;

  // The device library's symbol for the C function `name` ("exp", "fmod", or
  // "rsqrt") on a float or a double.
  virtual std::string MathFunction(std::string_view name,
                                   llvm::Type* type) const = 0;

  // Each of `arguments` is an i32, an i64, a double or a generic pointer.
  virtual void Print(Builder& b, std::string_view format,
                     llvm::ArrayRef<llvm::Value*> arguments) const = 0;

  // Why an inline assembly operand of `type` cannot have the constraint `code`,
  // such as "r". Empty if it can.
  virtual std::string CheckConstraint(std::string_view code,
                                      llvm::Type* type) const {
    return "";
  }

  // Calls a builtin or an intrinsic, whose type must be that of `arguments` and
  // `result`: void, or a literal struct for several values. A failed status
  // holds the message for the user. The default knows no name.
  virtual absl::StatusOr<llvm::Value*> CallBuiltin(
      Builder& b, std::string_view name, llvm::Type* result,
      llvm::ArrayRef<llvm::Value*> arguments) const;

  // Those that the job's architecture has, in the order of their names.
  virtual std::vector<v1::Builtin> ListBuiltins() const { return {}; }

  // Sees the whole module last.
  virtual void Finish(llvm::Module& module) const {}
};

}  // namespace kiln

#endif  // KILN_CORE_LOWERING_H_
