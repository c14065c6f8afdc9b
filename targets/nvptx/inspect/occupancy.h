#ifndef KILN_TARGETS_NVPTX_INSPECT_OCCUPANCY_H_
#define KILN_TARGETS_NVPTX_INSPECT_OCCUPANCY_H_

#include <optional>

#include "core/occupancy.h"
#include "targets/nvptx/cubin.h"

namespace kiln::nvptx {

// As NVIDIA's cuda_occupancy.h computes it, for a program that asks for all the
// shared memory that there is. `capability` is 90 for sm_90. Nothing if that is
// unknown, or if the kernel lacks a figure.
std::optional<v1::Occupancy> ComputeOccupancy(unsigned capability,
                                              const CubinKernel& kernel,
                                              const Launch& launch);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_INSPECT_OCCUPANCY_H_
