// Reads preprocessed text.

#ifndef KILN_SERVICES_LAUNCH_MARKERS_H_
#define KILN_SERVICES_LAUNCH_MARKERS_H_

#include <vector>

#include "absl/strings/string_view.h"
#include "services/launch/roots.h"

namespace kiln::launch {

// A line such as `# 12 "a.h" 1 3`.
struct Marker {
  absl::string_view path;   // Still escaped.
  absl::string_view flags;  // Such as " 1 3".
  absl::string_view code;   // Up to the next marker.
};

std::vector<Marker> MarkersOf(absl::string_view text);

// What its result depends on, besides itself.
struct TextTraits {
  // A string in it has the form of __DATE__, __TIME__ or __TIMESTAMP__.
  bool tells_time = false;

  // Its assembly includes a file.
  bool reads_files = false;

  // It holds the path of a root, or code under one asks for its own path.
  bool names_root = false;

  // Any code in it can ask for its path, by a builtin.
  bool may_ask_for_path = false;
};

// Adds to `traits`.
void ScanText(absl::string_view text, const Roots& roots, TextTraits& traits);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_MARKERS_H_
