#ifndef KILN_INPUTS_SOURCE_REQUEST_SITE_H_
#define KILN_INPUTS_SOURCE_REQUEST_SITE_H_

#include <list>
#include <map>
#include <string>
#include <vector>

#include "core/input.h"
#include "inputs/source/header_set.h"
#include "inputs/source/site.h"
#include "inputs/source/tree.h"

namespace kiln::source {

// What a worker keeps from one request to the next.
struct Memory {
  struct Item {
    std::string key;
    // What was under each path that a request could have sent.
    std::map<std::string, std::string> list;
    Site::Value value;
    uint64_t bytes;
  };

  // The last used first.
  std::list<Item> items;
  uint64_t bytes = 0;
};

// The current folder holds the headers that a request has sent. Besides those
// there are only the offered ones.
class RequestSite final : public Site {
 public:
  // All arguments must outlive this.
  RequestSite(const v1::Source& source, std::vector<const HeaderSet*> offered,
              Memory& memory, Loader& loader);

  std::optional<Entry> Look(const std::string& path) override;
  std::optional<std::string> Read(const std::string& path) override;
  std::vector<std::string> List(const std::string& folder) override;
  bool HasChanged() const override { return false; }
  void StartList() override { list_.clear(); }
  void Remember(const std::string& key, Value value) override;
  Value Recall(const std::string& key) override;
  uint64_t most_bytes() const override;
  void BeginStage(std::string_view name) override { loader_.BeginStage(name); }

 private:
  struct Sent {
    const std::string* text;
    // Once it is needed.
    std::string hash;
  };

  // For the list.
  std::string Describe(const std::string& name);

  Tree<Sent> sent_;
  const std::vector<const HeaderSet*> offered_;
  Memory& memory_;
  Loader& loader_;
  std::map<std::string, std::string> list_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_REQUEST_SITE_H_
