#ifndef KILN_SERVICES_LAUNCH_ROOTS_H_
#define KILN_SERVICES_LAUNCH_ROOTS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace kiln::launch {

// The folders whose paths differ between two checkouts of one project. Each has
// a stand-in that is the same in all, such as "/kiln-root-1".
class Roots {
 public:
  // None.
  Roots() = default;

  // An empty path takes up its number.
  Roots(const std::vector<std::string>& folders, bool is_project);

  // The outermost build folder of CMake around `folder` and its sources, and
  // the outermost repository of Git. With neither, `folder` itself.
  static Roots Around(const std::string& folder);

  bool empty() const { return roots_.empty(); }

  // Whether they are the same from each folder of the project, so that no two
  // of its files can get one path.
  bool is_project() const { return is_project_; }

  // Whether the first is a build folder of CMake's.
  bool has_build_folder() const;

  // Puts the stand-ins for the roots, and the roots back.
  std::string Hide(std::string text) const;
  std::string Show(std::string text) const;

  // Whether a root is, or a stand-in.
  bool IsNamedIn(absl::string_view text) const;

  // Also as numbers, which is how PTX writes a string.
  bool IsNamedInBinary(absl::string_view bytes) const;

 private:
  struct Root {
    std::string path;
    std::string stand_in;
  };

  // The longest first.
  std::vector<Root> roots_;
  bool is_project_ = false;
};

// As absl::StrContains, but quick on megabytes.
bool Contains(absl::string_view text, absl::string_view part);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_ROOTS_H_
