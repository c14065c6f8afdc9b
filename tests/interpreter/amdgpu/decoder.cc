#include "tests/interpreter/amdgpu/decoder.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "tests/interpreter/amdgpu/statement.h"

namespace kiln::interpreter::amdgpu {
namespace {

// One takes longer to make than a small kernel to run, so they are kept.
LLVMDisasmContextRef Disassembler(const std::string& processor,
                                  const Chip& chip, int wave_size) {
  thread_local auto& made = *new std::map<std::string, LLVMDisasmContextRef>;
  // The hardware knows no other form of 16-bit registers than the true one.
  const std::string features =
      absl::StrFormat("+wavefrontsize%d%s", wave_size,
                      chip.generation >= 11 ? ",+real-true16" : "");
  LLVMDisasmContextRef& disassembler = made[processor + features];
  if (disassembler == nullptr) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    disassembler = LLVMCreateDisasmCPUFeatures(
        "amdgcn-amd-amdhsa", processor.c_str(), features.c_str(), nullptr, 0,
        nullptr, nullptr);
  }
  return disassembler;
}

bool HasSymbol(const Statement& statement) {
  return std::ranges::count(statement.operands, Operand::kSymbol,
                            &Operand::kind) > 0;
}

Action Bind(std::vector<Statement>& statements, const Chip& chip,
            int wave_size) {
  if (Action action = BindControl(statements[0])) return action;
  if (std::ranges::any_of(statements, HasSymbol)) return nullptr;
  if (Action action = BindLaneMove(statements[0])) return action;
  if (Action action = BindMatrix(statements[0], chip)) return action;
  if (Action action = BindAccess(statements[0], chip)) return action;
  return BindArithmetic(statements, chip, wave_size);
}

}  // namespace

Decoder::Decoder(const std::string& processor, const Chip& chip, int wave_size,
                 std::string_view code)
    : chip_(chip),
      wave_size_(wave_size),
      disassembler_(Disassembler(processor, chip, wave_size)),
      code_(code),
      instructions_(code.size() / 4) {}

std::unique_ptr<Instruction> Decoder::Decode(std::string_view bytes) const {
  std::array<uint8_t, 20> copy = {};
  const size_t size = std::min(bytes.size(), copy.size());
  std::memcpy(copy.data(), bytes.data(), size);
  uint32_t encoding = 0;
  std::memcpy(&encoding, copy.data(), sizeof encoding);

  auto instruction = std::make_unique<Instruction>();
  std::array<char, 256> text;
  instruction->size = LLVMDisasmInstruction(disassembler_, copy.data(), size, 0,
                                            text.data(), text.size());
  if (instruction->size == 0) {
    instruction->text = absl::StrFormat(".long %#x", encoding);
    return instruction;
  }
  instruction->text = std::string(absl::StripAsciiWhitespace(text.data()));
  std::vector<Statement> statements = Parse(instruction->text);
  statements[0].encoding = encoding;
  instruction->action = Bind(statements, chip_, wave_size_);
  for (const Statement& statement : statements) {
    if (!statement.modifiers.empty()) instruction->action = nullptr;
  }
  return instruction;
}

}  // namespace kiln::interpreter::amdgpu
