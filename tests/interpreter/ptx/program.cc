#include "tests/interpreter/ptx/program.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "tests/interpreter/ptx/block.h"
#include "tests/interpreter/ptx/error.h"
#include "tests/interpreter/ptx/module.h"
#include "tests/interpreter/ptx/parser.h"
#include "tests/interpreter/ptx/thread.h"

namespace kiln::interpreter {
namespace ptx {
namespace {

uint64_t Volume(const auto& sizes) {
  return uint64_t{sizes[0]} * sizes[1] * sizes[2];
}

const Function& FindKernel(const Module& module, const Launch& launch) {
  constexpr uint64_t kMaxThreads = 1024;
  for (const Function& each : module.functions) {
    if (!each.is_kernel || each.name != launch.kernel || each.code.empty())
      continue;
    if (Volume(launch.block) >
            (each.max_block.empty() ? kMaxThreads : Volume(each.max_block)) ||
        (!each.required_block.empty() &&
         !std::ranges::equal(each.required_block, launch.block))) {
      Fault("the kernel does not take a block of this size");
    }
    for (size_t i = 0; i < each.cluster.size(); ++i) {
      if (launch.grid[i] % each.cluster[i] != 0)
        Fault("the grid is not made of whole clusters");
    }
    return each;
  }
  Fault("there is no kernel ", launch.kernel);
}

// Takes each parameter from where the PTX's own declarations put it. Where one
// that is aligned to more than 16 bytes goes, only the assembler knows.
Memory SplitParameters(const Function& kernel, const std::string& block,
                       const std::vector<uint32_t>& offsets) {
  Memory memory = kernel.kernel_parameters;
  uint64_t end = 0;
  for (size_t i = 0; const Operand& parameter : kernel.parameters) {
    const Symbol& symbol = *parameter.symbol;
    const uint64_t start =
        symbol.alignment > 16 ? offsets.at(i) : RoundUp(end, symbol.alignment);
    ++i;
    end = start + symbol.size;
    if (end > block.size()) Fault("the parameter block is too short");
    std::string& bytes = memory.Region(symbol.address);
    bytes = block.substr(start, symbol.size);
    // LLVM widens a load into the padding that the alignment implies.
    bytes.resize(RoundUp(symbol.size, symbol.alignment), '\xa5');
  }
  return memory;
}

Outcome RunGrid(const Module& module, const Launch& launch) {
  const Function& kernel = FindKernel(module, launch);
  Memory global = module.global;
  std::string parameters = launch.parameters;
  std::vector<uint64_t> addresses;
  for (const Buffer& buffer : launch.buffers) {
    std::string bytes = buffer.bytes;
    bytes.resize(RoundUp(bytes.size(), module.unit_bytes), kUnwrittenByte);
    addresses.push_back(global.Allocate(std::move(bytes)));
    parameters.replace(buffer.parameter_offset, sizeof(uint64_t),
                       reinterpret_cast<const char*>(&addresses.back()),
                       sizeof(uint64_t));
  }
  Grid grid{module,
            kernel,
            launch,
            global,
            global,
            module.constant,
            SplitParameters(kernel, parameters, launch.parameter_offsets),
            module.shared};
  const auto [x, y, z] = launch.grid;
  for (uint32_t i = 0; i < x * y * z && !grid.trapped; ++i) {
    grid.block_id = {i % x, i / x % y, i / x / y};
    grid.shared = module.shared;
    grid.shared.Region(module.dynamic_shared_address)
        .assign(RoundUp(launch.dynamic_shared_bytes, module.unit_bytes),
                kUnwrittenByte);
    RunBlock(grid);
  }
  Outcome outcome{.printed = std::move(grid.printed), .trapped = grid.trapped};
  for (size_t i = 0; i < addresses.size(); ++i) {
    outcome.buffers.push_back(grid.global.Region(addresses[i])
                                  .substr(0, launch.buffers[i].bytes.size()));
  }
  return outcome;
}

class PtxProgram final : public Program {
 public:
  explicit PtxProgram(std::string_view text)
      : text_(text), module_(Parse(text_)) {}

  absl::StatusOr<Outcome> Run(const Launch& launch) override try {
    return RunGrid(module_, launch);
  } catch (const absl::Status& error) {
    return error;
  }

 private:
  const std::string text_;
  const Module module_;
};

}  // namespace
}  // namespace ptx

absl::StatusOr<std::unique_ptr<Program>> LoadPtx(std::string_view text) try {
  return std::make_unique<ptx::PtxProgram>(text);
} catch (const absl::Status& error) {
  return error;
}

}  // namespace kiln::interpreter
