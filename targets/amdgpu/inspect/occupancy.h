#ifndef KILN_TARGETS_AMDGPU_INSPECT_OCCUPANCY_H_
#define KILN_TARGETS_AMDGPU_INSPECT_OCCUPANCY_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/occupancy.h"

namespace kiln::amdgpu {

// Of a compute unit, or from gfx10 a workgroup processor. `resources` is the
// word COMPUTE_PGM_RSRC1 of the kernel's descriptor. Nothing if `processor` is
// unknown, or if the kernel lacks a figure.
std::optional<v1::Occupancy> ComputeOccupancy(std::string_view processor,
                                              const v1::Kernel& kernel,
                                              uint32_t resources,
                                              const Launch& launch);

// The vector registers that each thread of the largest block can have, if that
// block may span the units of a workgroup processor or if it may not.
std::optional<uint32_t> RegistersOfLargestBlock(std::string_view processor,
                                                bool spans_units);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_INSPECT_OCCUPANCY_H_
