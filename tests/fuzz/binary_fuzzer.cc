// The readers of binaries, containers and logs answer any bytes with a value or
// an error.

#include <array>
#include <cstdint>
#include <string>

#include "targets/amdgpu/describe.h"
#include "targets/amdgpu/inspect/inspector.h"
#include "targets/amdgpu/join.h"
#include "targets/nvptx/assembler_log.h"
#include "targets/nvptx/cubin.h"
#include "targets/nvptx/inspect/inspector.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  kiln::nvptx::ReadCubin(input).IgnoreError();
  kiln::nvptx::AssemblerLog::Parse(input).SpillsOf("f", "k");

  std::array<kiln::v1::Kernel, 1> kernels;
  kernels[0].set_name("reduction");
  kernels[0].add_parameters();
  kiln::amdgpu::Describe(input, kernels).IgnoreError();
  const auto merged = kiln::amdgpu::MergeMetadata(std::array{input, input});
  if (merged.ok())
    kiln::amdgpu::Describe(merged->front(), kernels).IgnoreError();

  for (const kiln::Inspector* inspector :
       {&kiln::nvptx::GetInspector(), &kiln::amdgpu::GetInspector()}) {
    if (inspector->Recognizes(input))
      inspector->Inspect(input, {}).IgnoreError();
  }
  return 0;
}
