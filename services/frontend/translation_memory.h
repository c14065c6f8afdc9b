#ifndef KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_
#define KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kiln/worker/v1/frontend.pb.h"
#include "services/cache/store.h"
#include "services/frontend/file_list.h"

namespace kiln {

// Finds what clang would make of one job, without running it, if the files that
// an earlier run saw are the same.
class TranslationMemory {
 public:
  // `store` is the caller's own, and both outlive this.
  TranslationMemory(Store& store, const worker::v1::FrontendJob& job);

  std::optional<worker::v1::Translation> Recall() const;
  void Remember(worker::v1::Translation translation, Sightings sightings) const;

 private:
  using Renaming = std::vector<std::pair<std::string, std::string>>;

  // An entry is either for any checkout, with the portable names in the place
  // of the job's folders, or for this one alone.
  std::string KeyOf(bool is_portable) const;
  Renaming ToStored(bool is_portable) const;
  Renaming FromStored(bool is_portable) const;

  Store& store_;
  const worker::v1::FrontendJob& job_;
  // All else that a translation depends on.
  const std::string setting_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_
