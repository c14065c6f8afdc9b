#include "targets/amdgpu/inspect/occupancy.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/MathExtras.h"

namespace kiln::amdgpu {
namespace {

constexpr uint32_t kMaxThreadsPerBlock = 1024;
constexpr uint64_t kSimds = 4;
// A block of one wave takes none.
constexpr uint64_t kBarriersPerComputeUnit = 16;

struct Multiprocessor {
  // A generic target has the least of its family.
  llvm::StringLiteral processors;
  // Where there are two, a kernel says whether its blocks may span them.
  uint64_t compute_units;
  uint64_t waves_per_simd;
  // Vector registers of a SIMD, and the units in which a wave gets them and in
  // which its descriptor counts them. All are for waves of 64, and twice that
  // for waves of 32.
  uint64_t registers;
  uint64_t register_unit;
  uint64_t descriptor_unit;
  // Of a SIMD; 0 where each wave has its own.
  uint64_t scalar_registers;
  // Of a compute unit, which is also the most for a block.
  uint64_t shared_kib;
  uint64_t shared_unit_bytes;
};

// clang-format off
constexpr Multiprocessor kMultiprocessors[] = {
    {"gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c gfx9-generic",
     1, 10, 256,  4, 4, 800,  64,  512},
    {"gfx90a gfx940 gfx941 gfx942 gfx9-4-generic",
     1,  8, 512,  8, 8, 800,  64,  512},
    {"gfx950",
     1,  8, 512,  8, 8, 800, 160, 1280},
    {"gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic",
     2, 20, 512,  4, 4,   0,  64,  512},
    {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic "
     "gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx11-generic",
     2, 16, 512,  8, 4,   0,  64, 1024},
    {"gfx1100 gfx1101 gfx1151 gfx1200 gfx1201 gfx12-generic",
     2, 16, 768, 12, 4,   0,  64, 1024},
    {"gfx1250 gfx1251",
     1, 16, 512,  8, 8,   0, 320, 2048},
};
// clang-format on

const Multiprocessor* FindMultiprocessor(llvm::StringRef processor) {
  for (const Multiprocessor& chip : kMultiprocessors) {
    if (llvm::is_contained(llvm::split(chip.processors, ' '), processor))
      return &chip;
  }
  return nullptr;
}

// `parts` is the number of pieces of the multiprocessor that no block spans.
v1::Occupancy Fill(const Multiprocessor& chip, uint64_t parts,
                   const v1::Kernel& kernel, uint64_t registers,
                   const Launch& launch) {
  OccupancyBuilder builder(kernel, launch, kSimds * chip.waves_per_simd,
                           kMaxThreadsPerBlock);
  const auto limit = [&](v1::OccupancyLimit resource, uint64_t total,
                         uint64_t per_block) {
    builder.Limit(resource, total / parts / per_block * parts);
  };
  const auto limit_waves = [&](v1::OccupancyLimit resource, uint64_t per_simd) {
    limit(resource, kSimds * per_simd, builder.waves_per_block());
  };

  limit_waves(v1::OCCUPANCY_LIMIT_WAVES, chip.waves_per_simd);
  const uint64_t scale = 64 / kernel.wave_size();
  limit_waves(v1::OCCUPANCY_LIMIT_REGISTERS,
              chip.registers * scale /
                  llvm::alignTo(std::max<uint64_t>(registers, 1),
                                chip.register_unit * scale));
  if (chip.scalar_registers != 0 && kernel.scalar_registers() != 0) {
    limit_waves(v1::OCCUPANCY_LIMIT_SCALAR_REGISTERS,
                chip.scalar_registers / kernel.scalar_registers());
  }
  if (builder.waves_per_block() > 1) {
    limit(v1::OCCUPANCY_LIMIT_BARRIERS,
          chip.compute_units * kBarriersPerComputeUnit, 1);
  }
  const uint64_t shared =
      llvm::alignTo(builder.shared_bytes(), chip.shared_unit_bytes);
  const uint64_t per_unit = chip.shared_kib * 1024;
  if (shared != 0) {
    limit(v1::OCCUPANCY_LIMIT_SHARED_MEMORY,
          shared > per_unit ? 0 : chip.compute_units * per_unit, shared);
  }
  return builder.Build();
}

}  // namespace

std::optional<v1::Occupancy> ComputeOccupancy(std::string_view processor,
                                              const v1::Kernel& kernel,
                                              uint32_t resources,
                                              const Launch& launch) {
  namespace hsa = llvm::amdhsa;
  const Multiprocessor* chip = FindMultiprocessor(processor);
  if (chip == nullptr || !kernel.has_registers() ||
      !kernel.has_scalar_registers() || !kernel.has_shared_bytes() ||
      (kernel.wave_size() != 32 && kernel.wave_size() != 64)) {
    return std::nullopt;
  }
  const bool spans_units =
      (resources & hsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE) != 0;
  const uint64_t parts = spans_units ? 1 : chip->compute_units;

  // The hardware goes by the descriptor, which LLVM pads up to the occupancy
  // that it expects. Padding is named as a limit only where it is the cause.
  const uint64_t units =
      resources & hsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT;
  const uint64_t granted =
      (units + 1) * chip->descriptor_unit * (64 / kernel.wave_size());
  v1::Occupancy as_granted = Fill(*chip, parts, kernel, granted, launch);
  v1::Occupancy as_used =
      Fill(*chip, parts, kernel, kernel.registers(), launch);
  return as_used.active_blocks() == as_granted.active_blocks() ? as_used
                                                               : as_granted;
}

std::optional<uint32_t> RegistersOfLargestBlock(std::string_view processor,
                                                bool spans_units) {
  const Multiprocessor* chip = FindMultiprocessor(processor);
  if (chip == nullptr) return std::nullopt;
  const uint64_t simds = spans_units ? kSimds : kSimds / chip->compute_units;
  return chip->registers * simds * 64 / kMaxThreadsPerBlock;
}

}  // namespace kiln::amdgpu
