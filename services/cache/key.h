#ifndef KILN_SERVICES_CACHE_KEY_H_
#define KILN_SERVICES_CACHE_KEY_H_

#include <string>

#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"
#include "services/cache/store.h"

namespace kiln {

// The keys of one valid request's results. They cover the modules' contents but
// not their names, the outputs and options in canonical form, the architecture,
// the toolchain, and the tenant whose they are.
class CacheKeys {
 public:
  // Hashes the modules. `targets` outlives this.
  CacheKeys(const v1::CompileRequest& request,
            const v1::ListTargetsResponse& targets, std::string tenant = "");

  CacheKey OfResult(absl::string_view architecture) const;

  // For a part that the request's modules have been cut into.
  CacheKey OfPart(absl::string_view part, absl::string_view architecture) const;

  CacheKey OfContainer(const v1::PackRequest& pack) const;

 private:
  CacheKey Of(absl::string_view kind, absl::string_view inputs,
              absl::string_view architecture) const;

  const v1::ListTargetsResponse& targets_;
  const v1::CompileOptions options_;
  const unsigned outputs_;
  const std::string tenant_;
  std::string modules_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_KEY_H_
