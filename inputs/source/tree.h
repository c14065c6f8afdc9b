#ifndef KILN_INPUTS_SOURCE_TREE_H_
#define KILN_INPUTS_SOURCE_TREE_H_

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace kiln::source {

// Files by their normal paths. A folder exists if it holds one.
template <typename File>
class Tree : public std::map<std::string, File, std::less<>> {
 public:
  bool HasFolder(const std::string& folder) const {
    const std::string start = StartOf(folder);
    const auto first = this->lower_bound(start);
    return first != this->end() && first->first.starts_with(start);
  }

  std::vector<std::string> List(const std::string& folder) const {
    const std::string start = StartOf(folder);
    std::vector<std::string> names;
    for (auto each = this->lower_bound(start);
         each != this->end() && each->first.starts_with(start); ++each) {
      const std::string rest = each->first.substr(start.size());
      const std::string name = rest.substr(0, rest.find('/'));
      if (names.empty() || names.back() != name) names.push_back(name);
    }
    return names;
  }

 private:
  static std::string StartOf(const std::string& folder) {
    return folder.empty() || folder.ends_with('/') ? folder : folder + "/";
  }
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_TREE_H_
