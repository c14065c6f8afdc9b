// Runs the launches that runner.py sends, until its input ends.
//
// Both ways, a number has 32 bits, and bytes follow their count.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "tests/interpreter/amdgpu/program.h"
#include "tests/interpreter/program.h"
#include "tests/interpreter/ptx/program.h"

namespace kiln::interpreter {
namespace {

void Read(void* destination, size_t size) {
  if (std::fread(destination, 1, size, stdin) != size) std::_Exit(0);
}

uint32_t ReadNumber() {
  uint32_t number = 0;
  Read(&number, sizeof number);
  return number;
}

std::string ReadBytes() {
  std::string bytes(ReadNumber(), 0);
  Read(bytes.data(), bytes.size());
  return bytes;
}

void WriteNumber(uint32_t number) {
  std::fwrite(&number, sizeof number, 1, stdout);
}

void WriteBytes(std::string_view bytes) {
  WriteNumber(bytes.size());
  std::fwrite(bytes.data(), 1, bytes.size(), stdout);
}

Launch ReadLaunch() {
  Launch launch{.kernel = ReadBytes()};
  for (uint32_t& size : launch.grid) size = ReadNumber();
  for (uint32_t& size : launch.block) size = ReadNumber();
  launch.dynamic_shared_bytes = ReadNumber();
  launch.parameters = ReadBytes();
  launch.parameter_offsets.resize(ReadNumber());
  for (uint32_t& offset : launch.parameter_offsets) offset = ReadNumber();
  launch.buffers.resize(ReadNumber());
  for (Buffer& buffer : launch.buffers) buffer = {ReadNumber(), ReadBytes()};
  return launch;
}

void WriteOutcome(const absl::StatusOr<Outcome>& outcome) {
  WriteBytes(outcome.ok() ? "" : outcome.status().ToString());
  if (outcome.ok()) {
    WriteNumber(outcome->trapped ? 1 : 0);
    WriteBytes(outcome->printed);
    for (const std::string& buffer : outcome->buffers) WriteBytes(buffer);
  }
  std::fflush(stdout);
}

absl::StatusOr<std::unique_ptr<Program>> Load(std::string_view code) {
  if (code.starts_with("\177ELF")) return LoadHsaco(code);
  return LoadPtx(code);
}

[[noreturn]] void Serve() {
  constexpr size_t kMaxLoaded = 16;
  std::map<std::string, absl::StatusOr<std::unique_ptr<Program>>> loaded;
  while (true) {
    if (loaded.size() > kMaxLoaded) loaded.clear();
    const auto [entry, is_new] = loaded.try_emplace(ReadBytes());
    auto& [code, program] = *entry;
    const Launch launch = ReadLaunch();
    if (is_new) program = Load(code);
    WriteOutcome(program.ok() ? (*program)->Run(launch) : program.status());
  }
}

}  // namespace
}  // namespace kiln::interpreter

int main() { kiln::interpreter::Serve(); }
