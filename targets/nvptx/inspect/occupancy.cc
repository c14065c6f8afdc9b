#include "targets/nvptx/inspect/occupancy.h"

#include <algorithm>

#include "llvm/Support/MathExtras.h"

namespace kiln::nvptx {
namespace {

constexpr uint32_t kMaxThreadsPerBlock = 1024;
constexpr uint64_t kMaxRegistersPerThread = 255;
constexpr uint64_t kRegistersPerMultiprocessor = 65536;
// A warp's registers are a multiple of this.
constexpr uint64_t kRegisterUnit = 256;
// Whether a block can be launched is decided as if its warps were spread over
// this many partitions, also on sm_60, which has two.
constexpr uint64_t kUsualPartitions = 4;

struct Multiprocessor {
  unsigned capability;
  uint32_t warps;
  uint32_t blocks;
  // Each has its share of the registers, and a warp stays in one.
  uint32_t partitions;
  uint64_t registers_per_block;
  uint64_t shared_kib;
  // With what is reserved.
  uint64_t shared_kib_per_block;
  uint64_t reserved_shared_bytes;
  uint64_t shared_unit_bytes;
  // 0 where these do not run out.
  uint32_t barriers;
  uint32_t virtual_resources;
};

// clang-format off
constexpr Multiprocessor kMultiprocessors[] = {
    { 50, 64, 32, 4, 65536,  64,  48,    0, 256,  0,   0},
    { 52, 64, 32, 4, 65536,  96,  48,    0, 256,  0,   0},
    { 53, 64, 32, 4, 32768,  64,  48,    0, 256,  0,   0},
    { 60, 64, 32, 2, 65536,  64,  48,    0, 256,  0,   0},
    { 61, 64, 32, 4, 65536,  96,  48,    0, 256,  0,   0},
    { 62, 64, 32, 4, 32768,  64,  48,    0, 256,  0,   0},
    { 70, 64, 32, 4, 65536,  96,  96,    0, 256,  0,   0},
    { 72, 64, 32, 4, 65536,  96,  96,    0, 256,  0,   0},
    { 75, 32, 16, 4, 65536,  64,  64,    0, 256,  0,   0},
    { 80, 64, 32, 4, 65536, 164, 164, 1024, 128,  0,   0},
    { 86, 48, 16, 4, 65536, 100, 100, 1024, 128,  0,   0},
    { 87, 48, 16, 4, 65536, 164, 164, 1024, 128,  0,   0},
    { 88, 48, 16, 4, 65536, 100, 100, 1024, 128,  0,   0},
    { 89, 48, 24, 4, 65536, 100, 100, 1024, 128,  0,   0},
    { 90, 64, 32, 4, 65536, 228, 228, 1024, 128, 64,   0},
    {100, 64, 32, 4, 65536, 228, 228, 1024, 128, 64, 128},
    {101, 48, 24, 4, 65536, 228, 228, 1024, 128, 24, 128},
    {103, 64, 32, 4, 65536, 228, 228, 1024, 128, 64, 128},
    {110, 48, 24, 4, 65536, 228, 228, 1024, 128, 24, 128},
    {120, 48, 24, 4, 65536, 100, 100, 1024, 128, 24, 128},
    {121, 48, 24, 4, 65536, 100, 100, 1024, 128, 24, 128},
};
// clang-format on

uint64_t RoomInRegisters(const Multiprocessor& chip, uint64_t registers,
                         uint32_t warp_size, uint64_t warps_per_block) {
  if (registers > kMaxRegistersPerThread) return 0;
  const uint64_t per_warp = llvm::alignTo(registers * warp_size, kRegisterUnit);
  if (per_warp * llvm::alignTo(warps_per_block, kUsualPartitions) >
      chip.registers_per_block) {
    return 0;
  }
  const uint64_t warps_per_partition =
      kRegistersPerMultiprocessor / chip.partitions / per_warp;
  return warps_per_partition * chip.partitions / warps_per_block;
}

}  // namespace

std::optional<v1::Occupancy> ComputeOccupancy(unsigned capability,
                                              const CubinKernel& kernel,
                                              const Launch& launch) {
  const auto* chip = std::ranges::find(kMultiprocessors, capability,
                                       &Multiprocessor::capability);
  const v1::Kernel& figures = kernel.description;
  if (chip == std::end(kMultiprocessors) || !figures.has_registers() ||
      !figures.has_shared_bytes()) {
    return std::nullopt;
  }
  OccupancyBuilder builder(figures, launch, chip->warps, kMaxThreadsPerBlock);
  builder.Limit(v1::OCCUPANCY_LIMIT_BLOCKS, chip->blocks);
  if (chip->virtual_resources != 0 && kernel.virtual_resources != 0) {
    builder.Limit(v1::OCCUPANCY_LIMIT_BLOCKS,
                  chip->virtual_resources / kernel.virtual_resources);
  }
  if (chip->barriers != 0 && kernel.barriers != 0) {
    builder.Limit(v1::OCCUPANCY_LIMIT_BARRIERS,
                  chip->barriers / kernel.barriers);
  }
  if (figures.registers() != 0) {
    builder.Limit(
        v1::OCCUPANCY_LIMIT_REGISTERS,
        RoomInRegisters(*chip, figures.registers(), figures.wave_size(),
                        builder.waves_per_block()));
  }
  const uint64_t shared =
      llvm::alignTo(builder.shared_bytes() + chip->reserved_shared_bytes,
                    chip->shared_unit_bytes);
  if (shared != 0) {
    builder.Limit(v1::OCCUPANCY_LIMIT_SHARED_MEMORY,
                  shared > chip->shared_kib_per_block * 1024
                      ? 0
                      : chip->shared_kib * 1024 / shared);
  }
  return builder.Build();
}

}  // namespace kiln::nvptx
