#ifndef KILN_SERVICES_FRONTEND_WATCH_H_
#define KILN_SERVICES_FRONTEND_WATCH_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "services/base/mutex.h"
#include "services/frontend/file_list.h"
#include "services/frontend/lookups.h"

namespace kiln {

// Makes a list of files from the lookups of other programs. Thread-safe.
class Watch final : public LookupObserver {
 public:
  // `hashes` is as for FileList. `scratch` is a folder that only they use, or
  // empty.
  Watch(Store* hashes, std::string scratch)
      : hashes_(hashes), scratch_(std::move(scratch)), files_(hashes) {}

  void Note(const std::string& path, Lookup kind) override;
  void LoseTrack() override;

  // As those of FileList.
  std::string Hash(const std::string& path);
  std::optional<std::string> Read(const std::string& path);
  bool Adopt(const Sightings& sightings);

  // As FileList::Forget.
  void Forget(const std::string& path);

  // Nothing if the list is not whole, or a file has changed meanwhile.
  std::optional<Sightings> Export() const;

 private:
  Store* const hashes_;
  const std::string scratch_;
  mutable Mutex mutex_;
  FileList files_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_set<std::pair<std::string, Lookup>> seen_
      ABSL_GUARDED_BY(mutex_);
  bool is_lost_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_WATCH_H_
