// Which files a job reads.

#ifndef KILN_INPUTS_SOURCE_CLANG_PREPROCESS_H_
#define KILN_INPUTS_SOURCE_CLANG_PREPROCESS_H_

#include <string>
#include <utility>
#include <vector>

#include "inputs/source/clang/setup.h"

namespace kiln::source {

// Puts the file first, has each header once, and leaves out the built-in ones.
void TidyPrerequisites(const Setup& setup, Translation& translation);

// Runs the preprocessor alone. It gives no warnings, each error, and places
// that #line has not moved.
Translation Preprocess(const Setup& setup,
                       const std::vector<std::string>& last_headers);

// The names and contents of those prerequisites that are not installed.
std::vector<std::pair<std::string, std::string>> UsersFiles(
    const Setup& setup, const Translation& translation);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_PREPROCESS_H_
