#ifndef KILN_SERVICES_FRONTEND_FILE_LIST_H_
#define KILN_SERVICES_FRONTEND_FILE_LIST_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "kiln/local/v1/memory.pb.h"
#include "services/frontend/lookups.h"

namespace kiln {

using Sightings = google::protobuf::RepeatedPtrField<local::v1::Sighting>;

// Lists what a run of a program has found on disk. Not thread-safe.
class FileList final : public LookupObserver {
 public:
  void Note(const std::string& path, bool is_listing) override;
  void LoseTrack() override { is_lost_ = true; }

  // Once the program has ended. Nothing if the list might not be what it saw,
  // as when a file has changed meanwhile. `inspect` is shown each file's
  // content.
  std::optional<Sightings> Finish(
      absl::FunctionRef<void(absl::string_view)> inspect) const;

 private:
  bool is_lost_ = false;
  // As they were before the program first looked.
  std::vector<local::v1::Sighting> before_;
  absl::flat_hash_set<std::pair<std::string, bool>> noted_;
};

// Whether a program would now find the same.
bool StillHolds(const Sightings& sightings);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_FILE_LIST_H_
