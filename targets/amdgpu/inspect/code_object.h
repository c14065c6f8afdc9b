#ifndef KILN_TARGETS_AMDGPU_INSPECT_CODE_OBJECT_H_
#define KILN_TARGETS_AMDGPU_INSPECT_CODE_OBJECT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/occupancy.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln::amdgpu {

// Of an hsaco or a relocatable object, from version 3 on.
absl::StatusOr<v1::ImageDescription> InspectCodeObject(std::string_view file,
                                                       const Launch& launch);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_INSPECT_CODE_OBJECT_H_
