#ifndef KILN_INPUTS_LIBRARY_H_
#define KILN_INPUTS_LIBRARY_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace kiln {

// A shared object that is identified now and loaded later, if at all.
class LazyLibrary {
 public:
  // `format` is a literal, for messages: what the library reads.
  LazyLibrary(std::filesystem::path path, std::string_view format);

  // Its build id, or empty if it is missing or damaged.
  const std::string& identity() const { return identity_; }

  // The address of `symbol`, which is the same at each call. The library stays
  // loaded for good.
  absl::StatusOr<void*> Load(const char* symbol) const;

 private:
  std::filesystem::path path_;
  std::string_view format_;
  std::string identity_;
  mutable void* address_ = nullptr;
};

}  // namespace kiln

#endif  // KILN_INPUTS_LIBRARY_H_
