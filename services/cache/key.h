#ifndef KILN_SERVICES_CACHE_KEY_H_
#define KILN_SERVICES_CACHE_KEY_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/cache/store.h"

namespace kiln {

// The keys of one valid request's results. They cover the modules' contents but
// not their names, the outputs and options in canonical form, the architecture,
// its target's toolchain, and the tenant whose they are.
class CacheKeys {
 public:
  // Hashes the modules. `offer` outlives this. Each list has a key for each of
  // `tenants`.
  CacheKeys(const v1::CompileRequest& request, const worker::v1::Offer& offer,
            std::vector<std::string> tenants = {""});

  KeyList OfResult(absl::string_view architecture) const;

  // For a part that the request's modules have been cut into.
  KeyList OfPart(absl::string_view part, absl::string_view architecture) const;

  KeyList OfContainer(const v1::PackRequest& pack) const;

 private:
  KeyList Of(absl::string_view kind, absl::string_view inputs,
             absl::string_view architecture) const;

  const worker::v1::Offer& offer_;
  const v1::CompileOptions options_;
  const unsigned outputs_;
  const std::vector<std::string> tenants_;
  std::string modules_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_KEY_H_
