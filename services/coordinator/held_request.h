#ifndef KILN_SERVICES_COORDINATOR_HELD_REQUEST_H_
#define KILN_SERVICES_COORDINATOR_HELD_REQUEST_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// A CompileRequest whose modules stay in the bytes that they came in. Only a
// worker reads them: parsed, Kiln IR would take over ten times as much.
struct HeldRequest {
  // From the binary form. INVALID_ARGUMENT if it is none.
  static absl::StatusOr<HeldRequest> Parse(const absl::Cord& bytes);

  // Has a digest in the place of each module's content. Source code stays, with
  // a hash in the place of its text and digests in that of its headers.
  v1::CompileRequest head;

  // Of the modules that came without their content.
  std::vector<v1::Digest> missing;

  // Those that came with their text. SupplyHeaders adds them to `modules`.
  struct Header {
    v1::Digest digest;
    absl::Cord text;
  };
  std::vector<Header> headers;

  // For Work::modules, under the stand-ins of module_names.h.
  absl::Cord modules;

  // About what all this takes.
  uint64_t size_bytes = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_HELD_REQUEST_H_
