#include "inputs/kiln_ir/call_rules.h"

#include "core/status_macros.h"
#include "inputs/kiln_ir/spelling.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::ir {
namespace {

constexpr size_t kMaxPrintArguments = 31;

// Takes a conversion, without its %, from the start of `format`. Returns it
// from the length modifier on.
llvm::StringRef TakeConversion(llvm::StringRef& format) {
  format = format.ltrim("-+ #0").drop_while(llvm::isDigit);
  if (format.consume_front(".")) format = format.drop_while(llvm::isDigit);
  const llvm::StringRef conversion =
      format.take_front(format.size() - format.ltrim("hlLjzt").size() + 1);
  format = format.drop_front(conversion.size());
  return conversion;
}

// The arguments that a conversion takes.
enum class Printed { kInvalid, kI32, kI64, kAnyFloat, kAddress };

Printed Classify(llvm::StringRef conversion) {
  const bool wide = conversion.consume_front("ll");
  if (conversion.size() != 1) return Printed::kInvalid;
  const auto is_one_of = [&](llvm::StringRef letters) {
    return letters.contains(conversion);
  };
  if (wide) return is_one_of("diuoxX") ? Printed::kI64 : Printed::kInvalid;
  if (is_one_of("diuoxXc")) return Printed::kI32;
  if (is_one_of("fFeEgGaA")) return Printed::kAnyFloat;
  return is_one_of("ps") ? Printed::kAddress : Printed::kInvalid;
}

absl::Status CheckPrinted(const Use& use, size_t index, Printed printed) {
  if (index >= use.operands.size()) return absl::OkStatus();
  const Type& type = *use.operands[index];
  if (printed == Printed::kAnyFloat) {
    return type.IsScalar(kFloat) ? absl::OkStatus()
                                 : use.Mismatch(index, "a scalar float");
  }
  if (printed == Printed::kAddress) {
    const bool ok = type.Is(kPointer) && type.space != v1::SPACE_SHARED &&
                    type.space != v1::SPACE_PRIVATE;
    return ok ? absl::OkStatus()
              : use.Mismatch(index, "a generic, global or constant pointer");
  }
  return use.Expect(index,
                    printed == Printed::kI32 ? v1::SCALAR_I32 : v1::SCALAR_I64);
}

}  // namespace

ResultType CheckCall(const Use& use) {
  const Symbol* callee = use.first_symbol;
  if (callee == nullptr || !callee->is_function) {
    if (use.operands[0]->space != v1::SPACE_GENERIC)
      return use.Mismatch(0, "a function or a generic pointer");
    return use.type;
  }
  if (use.type != nullptr) {
    return Fault(
        "the field 'type' is set, but a direct call has the result of {0}",
        Quoted(callee->name));
  }
  if (use.operands.size() - 1 != callee->parameters.size()) {
    return Fault("expected {0} for {1}, found {2}",
                 Counted(callee->parameters.size(), "argument"),
                 Quoted(callee->name), use.operands.size() - 1);
  }
  for (size_t i = 0; i < callee->parameters.size(); ++i) {
    KILN_RETURN_IF_ERROR(use.Expect(i + 1, callee->parameters[i]));
  }
  return callee->type;
}

ResultType CheckPrint(const Use& use) {
  llvm::StringRef rest = use.operation.format();
  if (rest.contains('\0')) return Fault("the format holds a NUL character");
  if (use.operands.size() > kMaxPrintArguments) {
    return Fault("expected at most {0} operands, found {1}", kMaxPrintArguments,
                 use.operands.size());
  }
  size_t count = 0;
  while (rest.contains('%')) {
    const llvm::StringRef start = rest.substr(rest.find('%'));
    rest = start.drop_front();
    if (rest.consume_front("%")) continue;
    const Printed printed = Classify(TakeConversion(rest));
    const std::string conversion = Quoted(start.drop_back(rest.size()));
    if (printed == Printed::kInvalid) {
      return Fault(
          "expected a conversion such as %d, %lld, %f, %p or %s in the format, "
          "found {0}",
          conversion);
    }
    KILN_RETURN_IF_ERROR(
        About("for " + conversion, CheckPrinted(use, count++, printed)));
  }
  if (count != use.operands.size()) {
    return Fault("expected {0} for the format, found {1}",
                 Counted(count, "operand"), use.operands.size());
  }
  return nullptr;
}

ResultType CheckAssembly(const Use& use) {
  const v1::Assembly& assembly = use.operation.assembly();
  const llvm::StringRef constraints = assembly.constraints();
  if (constraints.find_first_of("*!") != llvm::StringRef::npos) {
    return Fault(
        "expected constraints that are direct (no '*') and have no label (no "
        "'!'), found {0}",
        Quoted(constraints));
  }
  if (constraints.contains('\0') ||
      llvm::StringRef(assembly.text()).contains('\0')) {
    return Fault("the assembly holds a NUL character");
  }
  for (size_t i = 0; i < use.operands.size(); ++i)
    KILN_RETURN_IF_ERROR(use.ExpectKinds(i, kNumber | kPointer));
  if (use.type != nullptr && use.type->Is(kAggregate | kMatrix)) {
    const auto is_aggregate = [](const Type* field) {
      return field->Is(kAggregate | kMatrix);
    };
    if (use.type->fields.size() < 2 ||
        llvm::any_of(use.type->fields, is_aggregate)) {
      return use.TypeMismatch("a number, a pointer, or a struct of several");
    }
  }
  return use.type;
}

}  // namespace kiln::ir
