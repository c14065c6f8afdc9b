#ifndef KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_
#define KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kiln/local/v1/memory.pb.h"
#include "services/cache/store.h"
#include "services/frontend/clang_command.h"
#include "services/frontend/file_list.h"

namespace kiln {

// Finds what one command of clang's would make, without running it, if the
// files that an earlier run saw are the same. Not thread-safe.
class TranslationMemory {
 public:
  // `store` is the caller's own, and both outlive this. `salt` is all else that
  // the translation depends on.
  TranslationMemory(Store& store, const ClangCommand& command,
                    const std::string& salt);

  std::optional<local::v1::Translation> Recall() const;

  // For each run of clang that makes the translation.
  LookupObserver& Observe();

  // Does nothing unless those runs depended on files alone.
  void Remember(local::v1::Translation translation) const;

 private:
  using Renaming = std::vector<std::pair<std::string, std::string>>;

  // An entry is either for any checkout, with the portable names in the place
  // of the command's folders, or for this one alone.
  CacheKey KeyOfRuns(bool is_portable) const;
  Renaming ToStored(bool is_portable) const;
  Renaming FromStored(bool is_portable) const;

  Store& store_;
  const ClangCommand& command_;
  std::string setting_;
  FileList files_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_TRANSLATION_MEMORY_H_
