#ifndef KILN_SERVICES_WORKER_TRANSLATE_H_
#define KILN_SERVICES_WORKER_TRANSLATE_H_

#include <filesystem>

namespace kiln {

// `kiln-worker --translate`: runs clang once for a command, on the caller's
// files and so with no sandbox. The messages are in memory.proto. Returns the
// exit status.
int TranslateForCommand(const std::filesystem::path& inputs_folder);

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_TRANSLATE_H_
