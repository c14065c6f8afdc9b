// The headers of source code, which later requests may name by digest.

#ifndef KILN_SERVICES_COORDINATOR_HEADERS_H_
#define KILN_SERVICES_COORDINATOR_HEADERS_H_

#include "absl/strings/string_view.h"
#include "services/cache/store.h"
#include "services/coordinator/held_request.h"

namespace kiln {

// Only requests of the same `owner` will find them.
void KeepHeaders(const HeldRequest& request, absl::string_view owner,
                 Store& store);

// `request`, with the text of each header among its modules, or else its digest
// among the missing ones.
HeldRequest SupplyHeaders(HeldRequest request, absl::string_view owner,
                          Store& store);

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_HEADERS_H_
