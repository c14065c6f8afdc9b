// Kiln's occupancy for NVIDIA, against NVIDIA's own calculator.

#include <cuda_occupancy.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "targets/nvptx/inspect/occupancy.h"

namespace kiln::nvptx {
namespace {

// What the calculator has to be told, as the driver reports it.
struct Device {
  int capability;
  int threads;
  int registers_per_block;
  size_t shared_kib;
  size_t opt_in_kib;
};

constexpr Device kDevices[] = {
    {50, 2048, 65536, 64, 48},    {52, 2048, 65536, 96, 48},
    {53, 2048, 32768, 64, 48},    {60, 2048, 65536, 64, 48},
    {61, 2048, 65536, 96, 48},    {62, 2048, 32768, 64, 48},
    {70, 2048, 65536, 96, 96},    {72, 2048, 65536, 96, 96},
    {75, 1024, 65536, 64, 64},    {80, 2048, 65536, 164, 163},
    {86, 1536, 65536, 100, 99},   {87, 1536, 65536, 164, 163},
    {88, 1536, 65536, 100, 99},   {89, 1536, 65536, 100, 99},
    {90, 2048, 65536, 228, 227},  {100, 2048, 65536, 228, 227},
    {101, 1536, 65536, 228, 227}, {103, 2048, 65536, 228, 227},
    {110, 1536, 65536, 228, 227}, {120, 1536, 65536, 100, 99},
    {121, 1536, 65536, 100, 99},
};

struct Case {
  int threads = 0;
  int registers = 16;
  uint32_t shared = 0;
  uint32_t dynamic_shared = 0;
  int barriers = 0;
  int virtual_resources = 0;
};

std::vector<Case> Cases() {
  std::vector<Case> cases;
  for (const int threads : {1, 32, 33, 64, 96, 128, 160, 192, 256, 288, 384,
                            512, 640, 768, 800, 1000, 1024}) {
    for (int registers = 1; registers <= 255; ++registers) {
      for (const uint32_t shared : {0, 1, 3000, 20000, 49152})
        cases.push_back({threads, registers, shared});
    }
    for (uint32_t kib = 0; kib <= 230; ++kib) {
      for (const uint32_t shared : {0, 1, 128, 129, 257})
        cases.push_back({threads, 32, shared, kib * 1024});
    }
    for (int barriers = 1; barriers <= 16; ++barriers) {
      for (const int resources : {0, 32, 128})
        cases.push_back({threads, 24, 0, 0, barriers, resources});
    }
  }
  return cases;
}

cudaOccResult AskNvidia(const Device& device, const Case& each) {
  cudaOccDeviceProp properties;
  properties.computeMajor = device.capability / 10;
  properties.computeMinor = device.capability % 10;
  properties.maxThreadsPerBlock = 1024;
  properties.maxThreadsPerMultiprocessor = device.threads;
  properties.regsPerBlock = device.registers_per_block;
  properties.regsPerMultiprocessor = 65536;
  properties.warpSize = 32;
  properties.sharedMemPerBlock = 49152;
  properties.sharedMemPerMultiprocessor = device.shared_kib * 1024;
  properties.numSms = 1;
  properties.sharedMemPerBlockOptin = device.opt_in_kib * 1024;
  properties.reservedSharedMemPerBlock = device.capability >= 80 ? 1024 : 0;

  cudaOccFuncAttributes attributes;
  attributes.maxThreadsPerBlock = 1024;
  attributes.numRegs = each.registers;
  attributes.sharedSizeBytes = each.shared;
  attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  attributes.maxDynamicSharedSizeBytes = each.dynamic_shared;
  attributes.numBlockBarriers = each.barriers;
  attributes.virtualResourceCount = each.virtual_resources;

  const cudaOccDeviceState state;
  cudaOccResult result = {};
  EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(
                &result, &properties, &attributes, &state, each.threads,
                each.dynamic_shared),
            CUDA_OCC_SUCCESS);
  return result;
}

// Its limitingFactors keeps the others where barriers are tighter still.
std::vector<int> LimitsOf(const cudaOccResult& result) {
  const std::pair<int, int> rooms[] = {
      {v1::OCCUPANCY_LIMIT_WAVES, result.blockLimitWarps},
      {v1::OCCUPANCY_LIMIT_BLOCKS,
       std::min(result.blockLimitBlocks, result.blockLimitVirtual)},
      {v1::OCCUPANCY_LIMIT_REGISTERS, result.blockLimitRegs},
      {v1::OCCUPANCY_LIMIT_SHARED_MEMORY, result.blockLimitSharedMem},
      {v1::OCCUPANCY_LIMIT_BARRIERS, result.blockLimitBarriers},
  };
  std::vector<int> limits;
  for (const auto& [limit, room] : rooms) {
    if (room == result.activeBlocksPerMultiprocessor) limits.push_back(limit);
  }
  return limits;
}

std::optional<v1::Occupancy> AskKiln(int capability, const Case& each) {
  CubinKernel kernel;
  kernel.description.set_wave_size(32);
  kernel.description.set_registers(each.registers);
  kernel.description.set_shared_bytes(each.shared);
  kernel.barriers = each.barriers;
  kernel.virtual_resources = each.virtual_resources;
  return ComputeOccupancy(
      capability, kernel,
      {static_cast<uint32_t>(each.threads), each.dynamic_shared});
}

TEST(CudaOccupancyTest, AgreesOnBlocksAndOnWhatLimitsThem) {
  const std::vector<Case> cases = Cases();
  for (const Device& device : kDevices) {
    for (const Case& each : cases) {
      const cudaOccResult expected = AskNvidia(device, each);
      const int blocks = expected.activeBlocksPerMultiprocessor;
      const v1::Occupancy got =
          AskKiln(device.capability, each).value_or(v1::Occupancy());
      ASSERT_EQ(
          std::tuple(static_cast<int>(got.active_blocks()),
                     static_cast<int>(got.active_waves()),
                     static_cast<int>(got.max_waves()),
                     std::vector(got.limits().begin(), got.limits().end())),
          std::tuple(blocks, blocks * ((each.threads + 31) / 32),
                     device.threads / 32, LimitsOf(expected)))
          << "sm_" << device.capability << ", " << each.threads << " threads, "
          << each.registers << " registers, " << each.shared << " + "
          << each.dynamic_shared << " bytes, " << each.barriers << " barriers";
    }
  }
}

TEST(CudaOccupancyTest, GivesNoneForAnUnknownArchitecture) {
  EXPECT_TRUE(AskKiln(121, {.threads = 32}).has_value());
  EXPECT_FALSE(AskKiln(130, {.threads = 32}).has_value());
}

}  // namespace
}  // namespace kiln::nvptx
