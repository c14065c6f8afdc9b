#ifndef KILN_INPUTS_SOURCE_CLANG_LEADING_INCLUDES_H_
#define KILN_INPUTS_SOURCE_CLANG_LEADING_INCLUDES_H_

#include <cstddef>
#include <string>

namespace kiln::source {

// The #include lines that a file starts with, apart from comments.
struct LeadingIncludes {
  // One on each line, with nothing else.
  std::string text;
  // Where the line after the last one starts in the file.
  size_t end = 0;
};

LeadingIncludes FindLeadingIncludes(const std::string& source);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_LEADING_INCLUDES_H_
