#include "inputs/kiln_ir/body.h"

#include <string>
#include <vector>

#include "core/status_macros.h"
#include "inputs/kiln_ir/graph.h"
#include "inputs/kiln_ir/op_table.h"
#include "inputs/kiln_ir/operation_rules.h"
#include "inputs/kiln_ir/spelling.h"

namespace kiln::ir {
namespace {

// The result of an operation, or a parameter (whose `operation` is -1).
struct Value {
  int block = 0;
  int operation = -1;
  // Of a result: null until its operation has been checked.
  const Type* type = nullptr;
};

class Body {
 public:
  Body(const v1::Function& function, Types& types, const Symbols& symbols,
       Location& location)
      : function_(function),
        symbol_(*symbols.Find(function.name())),
        types_(types),
        symbols_(symbols),
        at_(location),
        successors_(function.blocks_size()),
        parameters_(function.blocks_size()) {}

  absl::Status Check() {
    size_t operations = 0;
    for (const v1::Block& block : function_.blocks())
      operations += block.operations_size();
    values_.reserve(operations);
    blocks_.reserve(function_.blocks_size());
    for (int i = 0; i < function_.parameters_size(); ++i) {
      values_[function_.parameters(i).name()].type = symbol_.parameters[i];
    }
    const int count = function_.blocks_size();
    for (int i = 0; i < count; ++i)
      KILN_RETURN_IF_ERROR(DeclareBlock(MoveTo(i)));
    for (int i = 0; i < count; ++i) KILN_RETURN_IF_ERROR(LinkBlock(MoveTo(i)));
    const Dominators dominators(successors_);
    for (int i = 0; i < count; ++i) {
      MoveTo(i);
      if (!dominators.IsReachable(i))
        return Fault("no path from the first block reaches it");
    }
    // In this order each value has its type before its valid uses.
    for (const int i : dominators.order()) {
      for (const v1::Operation& operation : MoveTo(i).operations()) {
        ++at_.operation;
        KILN_RETURN_IF_ERROR(CheckTypes(operation, dominators));
      }
    }
    return absl::OkStatus();
  }

 private:
  const v1::Block& MoveTo(int block) {
    at_.block = block;
    at_.operation = -1;
    return function_.blocks(block);
  }

  std::string Where(const Value& value) const {
    const std::string block = Quoted(function_.blocks(value.block).name());
    if (value.operation >= 0)
      return Format("operation {0} of block {1}", value.operation + 1, block);
    return value.block == 0 ? "a parameter of the function"
                            : "a parameter of block " + block;
  }

  absl::Status Define(const std::string& name, const Type* type) {
    const auto [known, added] =
        values_.try_emplace(name, Value{at_.block, at_.operation, type});
    if (added) return absl::OkStatus();
    return Fault("{0} is already defined, by {1}", Quoted(name),
                 Where(known->second));
  }

  absl::Status DeclareParameter(const v1::Parameter& parameter) {
    if (at_.block == 0) return Fault("the first block cannot have parameters");
    if (parameter.name().empty())
      return Fault("expected each parameter to have a name, found one without");
    if (parameter.no_alias())
      return Fault("no_alias is for a function's parameter, not a block's");
    if (parameter.by_address() || parameter.alignment_bytes() != 0) {
      return Fault(
          "by_address and alignment_bytes are for a kernel's parameter, not a "
          "block's");
    }
    const ResultType type = types_.ResolveValue(parameter.type());
    if (!type.ok())
      return About("parameter " + Quoted(parameter.name()), type.status());
    parameters_[at_.block].push_back(*type);
    return Define(parameter.name(), *type);
  }

  absl::Status DeclareBlock(const v1::Block& block) {
    if (block.name().empty()) return Fault("expected a name, found none");
    if (!blocks_.try_emplace(block.name(), at_.block).second)
      return Fault("another block has the same name");
    for (const v1::Parameter& parameter : block.parameters())
      KILN_RETURN_IF_ERROR(DeclareParameter(parameter));
    if (block.operations().empty())
      return Fault("expected operations that end in a terminator, found none");
    for (const v1::Operation& operation : block.operations()) {
      const bool last = ++at_.operation == block.operations_size() - 1;
      const OpRule* rule = RuleOf(operation.op());
      if (rule == nullptr) return Fault("expected the field 'op', found none");
      if (last && !rule->IsTerminator()) {
        return Fault(
            "expected the block to end in a terminator, such as OP_RETURN or "
            "OP_BRANCH, found this");
      }
      if (!last && rule->IsTerminator())
        return Fault("a terminator must be the last operation of its block");
      KILN_RETURN_IF_ERROR(CheckShape(operation, *rule));
      if (!operation.result().empty())
        KILN_RETURN_IF_ERROR(Define(operation.result(), nullptr));
    }
    return absl::OkStatus();
  }

  absl::Status LinkBlock(const v1::Block& block) {
    at_.operation = block.operations_size() - 1;
    for (const v1::Edge& edge : block.operations(at_.operation).edges()) {
      const auto target = blocks_.find(edge.block());
      if (target == blocks_.end()) {
        Suggestion suggestion(edge.block());
        for (const v1::Block& known : function_.blocks())
          suggestion.Consider(known.name());
        return Fault("there is no block named {0}{1}", Quoted(edge.block()),
                     suggestion.Text());
      }
      if (target->second == 0)
        return Fault("no branch can go to the first block, {0}",
                     Quoted(edge.block()));
      successors_[at_.block].push_back(target->second);
    }
    return absl::OkStatus();
  }

  absl::Status Undefined(const std::string& name) const {
    Suggestion suggestion(name);
    for (const v1::Parameter& known : function_.parameters())
      suggestion.Consider(known.name());
    for (const v1::Block& block : function_.blocks()) {
      for (const v1::Parameter& known : block.parameters())
        suggestion.Consider(known.name());
      for (const v1::Operation& known : block.operations()) {
        if (!known.result().empty()) suggestion.Consider(known.result());
      }
    }
    symbols_.AddNamesTo(suggestion);
    return Fault("there is no value, global or function named {0}{1}",
                 Quoted(name), suggestion.Text());
  }

  ResultType TypeOf(const std::string& name,
                    const Dominators& dominators) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
      const Symbol* symbol = symbols_.Find(name);
      if (symbol == nullptr) return Undefined(name);
      KILN_RETURN_IF_ERROR(CheckHasAddress(*symbol));
      return types_.Pointer(symbol->space);
    }
    const Value& value = found->second;
    if (value.block == at_.block && value.operation >= at_.operation) {
      return Fault("{0} is used before it is defined, by {1}", Quoted(name),
                   Where(value));
    }
    if (!dominators.Dominates(value.block, at_.block)) {
      return Fault(
          "the definition of {0}, {1}, does not dominate this use: a path "
          "leads here without it",
          Quoted(name), Where(value));
    }
    return value.type;
  }

  absl::Status CheckEdge(const v1::Edge& edge, int target,
                         const Dominators& dominators) const {
    const auto& parameters = parameters_[target];
    if (static_cast<size_t>(edge.args_size()) != parameters.size()) {
      return Fault("expected {0} for block {1}, found {2}",
                   Counted(parameters.size(), "argument"), Quoted(edge.block()),
                   edge.args_size());
    }
    for (int i = 0; i < edge.args_size(); ++i) {
      KILN_ASSIGN_OR_RETURN(const Type* type, TypeOf(edge.args(i), dominators));
      if (type != parameters[i]) {
        return Fault(
            "expected argument {0} ({1}) for block {2} to be {3}, found {4}",
            i + 1, Quoted(edge.args(i)), Quoted(edge.block()),
            parameters[i]->Name(), type->Name());
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckTypes(const v1::Operation& operation,
                          const Dominators& dominators) {
    llvm::SmallVector<const Type*> operands;
    for (const std::string& name : operation.args()) {
      KILN_ASSIGN_OR_RETURN(operands.emplace_back(), TypeOf(name, dominators));
    }
    const Type* type = nullptr;
    if (operation.has_type()) {
      KILN_ASSIGN_OR_RETURN(type, types_.Resolve(operation.type()));
    }
    const bool calls_symbol =
        operation.op() == v1::OP_CALL && !values_.contains(operation.args(0));
    const Use use{operation,
                  *RuleOf(operation.op()),
                  operands,
                  type,
                  calls_symbol ? symbols_.Find(operation.args(0)) : nullptr,
                  types_,
                  symbols_};
    KILN_ASSIGN_OR_RETURN(const Type* result,
                          CheckOperation(use, symbol_.type));
    for (int i = 0; i < operation.edges_size(); ++i) {
      KILN_RETURN_IF_ERROR(
          CheckEdge(operation.edges(i), successors_[at_.block][i], dominators));
    }
    if (!operation.result().empty()) {
      if (result == nullptr)
        return Fault(
            "the field 'result' is set, but this operation makes no value");
      values_[operation.result()].type = result;
    }
    return result == nullptr ? absl::OkStatus() : CheckValueType(*result);
  }

  const v1::Function& function_;
  const Symbol& symbol_;
  Types& types_;
  const Symbols& symbols_;
  Location& at_;
  llvm::DenseMap<llvm::StringRef, Value> values_;
  llvm::DenseMap<llvm::StringRef, int> blocks_;
  // By block.
  Graph successors_;
  std::vector<llvm::SmallVector<const Type*, 2>> parameters_;
};

}  // namespace

absl::Status CheckBody(const v1::Function& function, Types& types,
                       const Symbols& symbols, Location& location) {
  if (function.blocks().empty()) return absl::OkStatus();
  return Body(function, types, symbols, location).Check();
}

}  // namespace kiln::ir
