#ifndef KILN_CORE_SOURCE_MARK_H_
#define KILN_CORE_SOURCE_MARK_H_

#include <string_view>

namespace kiln {

// An attribute of each function that Kiln has compiled from source code. Its
// code need not be that of LLVM's stock tools.
inline constexpr std::string_view kFromSource = "kiln-source";

}  // namespace kiln

#endif  // KILN_CORE_SOURCE_MARK_H_
