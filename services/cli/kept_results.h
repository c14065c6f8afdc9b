#ifndef KILN_SERVICES_CLI_KEPT_RESULTS_H_
#define KILN_SERVICES_CLI_KEPT_RESULTS_H_

#include <memory>
#include <optional>
#include <string>

#include "kiln/v1/compiler.pb.h"
#include "services/cache/cache_options.h"
#include "services/cache/store.h"

namespace kiln {

// What some servers have answered, in the caller's cache folder, for when none
// of them can be reached. The entries are those of the toolchain that the
// servers had last, and answer for no other servers and no compile made here.
//
// Thread-safe.
class KeptResults {
 public:
  // Keeps nothing if `cache` is off, or has no folder.
  KeptResults(const CacheOptions& cache, const std::string& servers);

  void Keep(const v1::CompileRequest& request,
            const v1::CompileResponse& response) const;
  void Keep(const v1::PackRequest& request,
            const v1::PackResponse& response) const;
  void Keep(const v1::ListTargetsResponse& listing) const;

  // Nothing unless all that is asked for is there.
  std::optional<v1::CompileResponse> Find(
      const v1::CompileRequest& request) const;
  std::optional<v1::PackResponse> Find(const v1::PackRequest& request) const;
  std::optional<v1::ListTargetsResponse> Find() const;

 private:
  // Nothing if it is not known, or not the `required` one.
  std::optional<v1::Toolchain> LastToolchain(const std::string& required) const;

  std::string owner_;
  std::unique_ptr<Store> results_;
  std::unique_ptr<Store> toolchains_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_KEPT_RESULTS_H_
