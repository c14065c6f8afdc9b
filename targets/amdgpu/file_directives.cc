#include "targets/amdgpu/file_directives.h"

#include <optional>
#include <string>

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace kiln::amdgpu {
namespace {

// A directive counts if a file's name follows, or a macro's parameter.
std::optional<llvm::StringRef> DirectiveAtStartOf(llvm::StringRef statement) {
  for (const llvm::StringRef directive : {".incbin", ".include"}) {
    llvm::StringRef rest = statement.ltrim();
    if (rest.consume_front_insensitive(directive) &&
        rest.ltrim().find_first_of("\"\\") == 0) {
      return directive;
    }
  }
  return std::nullopt;
}

// A semicolon starts a comment on this target, but whoever writes a directive
// after one means it to run.
std::optional<llvm::StringRef> DirectiveIn(llvm::StringRef line) {
  if (const auto found = DirectiveAtStartOf(line)) return found;
  bool in_string = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (line[at] == '\\') ++at;
    } else if (line.substr(at).starts_with("//")) {
      break;
    } else if (line[at] == ':' || line[at] == ';') {
      if (const auto found = DirectiveAtStartOf(line.substr(at + 1))) {
        return found;
      }
    }
  }
  return std::nullopt;
}

// Empty if `assembly` reads no file.
std::string WhyRefused(llvm::StringRef assembly, llvm::StringRef kind) {
  int number = 0;
  for (const llvm::StringRef line : llvm::split(assembly, '\n')) {
    ++number;
    if (const auto directive = DirectiveIn(line)) {
      return Format(
          "{0}, in line {1} of the {2} assembly, would read a file of the "
          "compiling machine; put the file's content in the module instead",
          *directive, number, kind);
    }
  }
  return "";
}

}  // namespace

void CheckFileDirectives(const llvm::Instruction& instruction,
                         Diagnostics& diagnostics) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || !call->isInlineAsm()) return;
  const std::string message = WhyRefused(
      llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString(),
      "inline");
  if (message.empty()) return;
  diagnostics.Error(codes::kReadsFile, message, PlaceOf(instruction))
      .IgnoreError();
}

void CheckFileDirectives(const llvm::Module& module, Diagnostics& diagnostics) {
  const std::string message = WhyRefused(module.getModuleInlineAsm(), "module");
  if (message.empty()) return;
  diagnostics.Error(codes::kReadsFile, message).IgnoreError();
}

}  // namespace kiln::amdgpu
