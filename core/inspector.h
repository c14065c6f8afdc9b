// How a target describes binaries that it need not have made.

#ifndef KILN_CORE_INSPECTOR_H_
#define KILN_CORE_INSPECTOR_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/occupancy.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

class Inspector {
 public:
  virtual ~Inspector() = default;

  // For messages, as in "cubin, fatbin".
  virtual std::string_view formats() const = 0;

  // Whether `file` starts like one of the target's binaries or containers.
  virtual bool Recognizes(std::string_view file) const = 0;

  // The container and the images of `file`, which may hold any bytes. An error
  // is the file's fault, and its message is for the user.
  virtual absl::StatusOr<v1::InspectResponse> Inspect(
      std::string_view file, const Launch& launch) const = 0;
};

// The e_machine of a little-endian ELF file; 0 if `file` is none.
uint16_t ElfMachine(std::string_view file);

// Fails unless `file` is 64-bit ELF, with all that its headers point to.
absl::Status CheckElf(std::string_view file);

// Puts "cannot read WHAT: " before the message of a failed `status`.
absl::Status CannotRead(std::string_view what, const absl::Status& status);

}  // namespace kiln

#endif  // KILN_CORE_INSPECTOR_H_
