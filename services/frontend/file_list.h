#ifndef KILN_SERVICES_FRONTEND_FILE_LIST_H_
#define KILN_SERVICES_FRONTEND_FILE_LIST_H_

#include <sys/stat.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "kiln/local/v1/memory.pb.h"
#include "services/cache/store.h"

namespace kiln {

using Sightings = google::protobuf::RepeatedPtrField<local::v1::Sighting>;

// Reads the disk for a compiler, and lists what that finds and what it looks
// for in vain. Not thread-safe.
class FileList {
 public:
  // `hashes`, if any, outlives this. It saves reading large files again.
  explicit FileList(Store* hashes = nullptr) : hashes_(hashes) {}

  // Nothing if there is no file or folder.
  std::optional<struct stat> Look(const std::string& path);
  std::optional<std::string> Read(const std::string& path);
  std::vector<std::string> List(const std::string& folder);

  // As Read, for a file that another program reads. Empty if it is no file.
  std::string Hash(const std::string& path);

  // Whether a compiler would now find the same. If so, they are added.
  bool Adopt(const Sightings& sightings);

  // Leaves a path out of what is exported.
  void Forget(const std::string& path);

  // Whether a path has been found in two different states.
  bool has_changed() const { return has_changed_; }

  void StartPart() { ++part_; }

  // All, or those met since StartPart. Nothing if they do not tell all that the
  // compiler has seen, as when it has read a pipe.
  std::optional<Sightings> Export(bool only_part) const;

 private:
  struct Item {
    local::v1::Sighting sighting;
    std::pair<uint64_t, uint64_t> identity;
    // The last in which it was met.
    int part = 0;
    bool is_forgotten = false;
  };

  static Item Examine(const std::string& path, struct stat& file);
  Item& Add(Item item);
  // Sets the hash and the stamp of a file, unless it cannot be read.
  void HashFile(const struct stat& file, local::v1::Sighting& sighting) const;

  Store* hashes_;
  std::vector<Item> items_;
  absl::flat_hash_map<std::string, size_t> index_;
  // What was in them, since they can be read only once.
  absl::flat_hash_map<std::string, std::string> pipes_;
  int part_ = 0;
  bool has_changed_ = false;
  bool is_incomplete_ = false;
};

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_FILE_LIST_H_
