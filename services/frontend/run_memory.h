// Values that hold for as long as some files are the same.

#ifndef KILN_SERVICES_FRONTEND_RUN_MEMORY_H_
#define KILN_SERVICES_FRONTEND_RUN_MEMORY_H_

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "services/cache/store.h"
#include "services/frontend/file_list.h"

namespace kiln {

// A few values are kept under one key.
void RememberRun(Store& store, absl::string_view key, Sightings sightings,
                 Store::Value value);

// The latest value for whose sightings `holds` is true, or null.
Store::Value RecallRun(Store& store, absl::string_view key,
                       absl::FunctionRef<bool(Sightings&)> holds);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_RUN_MEMORY_H_
