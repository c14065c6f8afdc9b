#include "inputs/kiln_ir/constants.h"

#include <string>

#include "core/status_macros.h"
#include "inputs/kiln_ir/spelling.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::ir {
namespace {

absl::Status WrongKind(const Type& type, const char* found) {
  const char* expected = "'list'";
  if (type.Is(kPointer)) {
    expected = "'symbol' or nothing";
  } else if (type.Is(kMatrix)) {
    expected = "nothing (OP_BUILD fills a matrix)";
  } else if (type.length == 0) {
    expected = type.Is(kFloat) ? "'real' or 'bits'" : "'integer' or 'bits'";
  }
  return Fault("expected {0} for a constant of type {1}, found '{2}'", expected,
               type.Name(), found);
}

absl::Status CheckBits(llvm::StringRef text, const Type& type) {
  if (!type.IsScalar(kNumber)) return WrongKind(type, "bits");
  llvm::StringRef digits = text;
  llvm::APInt number;
  if (!digits.consume_front("0x") || digits.size() > 32 ||
      digits.getAsInteger(16, number)) {
    return Fault(
        "expected bits to be \"0x\" and 1 to 32 hexadecimal digits, found {0}",
        Quoted(text));
  }
  if (number.getActiveBits() > type.bits)
    return Fault("{0} does not fit {1}", text, type.Name());
  return absl::OkStatus();
}

absl::Status CheckData(const std::string& data, const Type& type) {
  if (type.length == 0 || type.element == nullptr ||
      !type.element->IsScalar(kInteger | kFloat))
    return WrongKind(type, "data");
  const uint64_t bytes = type.length * type.element->size_bytes;
  if (data.size() == bytes) return absl::OkStatus();
  return Fault("expected {0} of data for {1}, found {2}",
               Counted(bytes, "byte"), type.Name(), data.size());
}

absl::Status CheckAddress(const std::string& name, const Type& type,
                          const Symbols& symbols,
                          std::vector<const Symbol*>& globals) {
  if (!type.Is(kPointer)) return WrongKind(type, "symbol");
  const Symbol* symbol = symbols.Find(name);
  if (symbol == nullptr) {
    Suggestion suggestion(name);
    symbols.AddNamesTo(suggestion);
    return Fault("there is no global or function named {0}{1}", Quoted(name),
                 suggestion.Text());
  }
  if (type.space != v1::SPACE_GENERIC && type.space != symbol->space) {
    return Fault("expected a symbol for a {0}, found {1}, which is in {2}",
                 type.Name(), Quoted(name), v1::Space_Name(symbol->space));
  }
  if (!symbol->is_function) globals.push_back(symbol);
  return CheckHasAddress(*symbol);
}

absl::Status CheckList(const v1::ConstantList& list, const Type& type,
                       const Symbols& symbols,
                       std::vector<const Symbol*>& globals) {
  if (type.length == 0) return WrongKind(type, "list");
  if (static_cast<uint64_t>(list.elements_size()) != type.length) {
    return Fault("expected {0} for {1}, found {2}",
                 Counted(type.length, "element"), type.Name(),
                 list.elements_size());
  }
  for (int i = 0; i < list.elements_size(); ++i) {
    const absl::Status status =
        CheckConstant(list.elements(i), *type.Part(i), symbols, globals);
    if (!status.ok()) return About(Format("at index {0}", i), status);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckConstant(const v1::Constant& constant, const Type& type,
                           const Symbols& symbols,
                           std::vector<const Symbol*>& globals) {
  switch (constant.kind_case()) {
    case v1::Constant::kInteger:
      if (!type.IsScalar(kBoolean | kInteger))
        return WrongKind(type, "integer");
      if (Fits(constant.integer(), type.bits)) break;
      return Fault("{0} does not fit {1}", constant.integer(), type.Name());
    case v1::Constant::kReal:
      if (type.IsScalar(kFloat)) break;
      return WrongKind(type, "real");
    case v1::Constant::kBits:
      return CheckBits(constant.bits(), type);
    case v1::Constant::kSymbol:
      return CheckAddress(constant.symbol(), type, symbols, globals);
    case v1::Constant::kList:
      return CheckList(constant.list(), type, symbols, globals);
    case v1::Constant::kData:
      return CheckData(constant.data(), type);
    case v1::Constant::kUndefined:
      if (constant.undefined()) break;
      return Fault("expected undefined to be true, found false");
    case v1::Constant::KIND_NOT_SET:
      break;
  }
  return absl::OkStatus();
}

bool Fits(int64_t number, uint32_t bits) {
  return llvm::isIntN(bits, number) || llvm::isUIntN(bits, number);
}

}  // namespace kiln::ir
