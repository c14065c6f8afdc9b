#ifndef KILN_INPUTS_SOURCE_HEADER_SET_H_
#define KILN_INPUTS_SOURCE_HEADER_SET_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "inputs/source/tree.h"

namespace kiln::source {

// Headers of the server's that requests may read, as they were when the worker
// started.
class HeaderSet {
 public:
  struct File {
    // Empty for a file that requests find empty.
    std::filesystem::path path;
    uint64_t size = 0;
    std::string hash;
  };

  // All that is in `folder`. Requests find it in folder(), which is the same on
  // every replica.
  static HeaderSet OfSdk(const std::filesystem::path& folder);

  // Those of the C and C++ libraries, which an SDK needs, and none of the
  // others that are installed beside them.
  static HeaderSet OfLibraries();

  // Nothing unless the file is as it was.
  static std::optional<std::string> Read(const File& file);

  const std::string& folder() const { return folder_; }
  const Tree<File>& files() const { return files_; }

  // The real files and folders, for the sandbox.
  const std::vector<std::filesystem::path>& roots() const { return roots_; }

  // Of all names and contents.
  std::string Identity() const;

 private:
  void Add(const std::filesystem::path& path, const std::string& name,
           int depth = 0);

  std::string folder_;
  Tree<File> files_;
  std::vector<std::filesystem::path> roots_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_HEADER_SET_H_
