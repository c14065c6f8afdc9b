#ifndef KILN_CORE_PACKER_H_
#define KILN_CORE_PACKER_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// Writes a target's file for several architectures.
class Packer {
 public:
  virtual ~Packer() = default;

  virtual v1::Container container() const = 0;

  // Also what messages call such a file.
  virtual std::string_view extension() const = 0;

  // The images' architectures are the target's, in canonical spelling, and none
  // has one kind twice. Their data is unchecked.
  virtual absl::StatusOr<std::string> Pack(std::span<const v1::Image> images,
                                           Diagnostics& diagnostics) const = 0;

  // As Target::Identity, for the files that only containers depend on.
  virtual std::string Identity() const { return ""; }
};

}  // namespace kiln

#endif  // KILN_CORE_PACKER_H_
