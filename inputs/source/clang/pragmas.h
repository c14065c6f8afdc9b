#ifndef KILN_INPUTS_SOURCE_CLANG_PRAGMAS_H_
#define KILN_INPUTS_SOURCE_CLANG_PRAGMAS_H_

#include "llvm/ADT/StringRef.h"

namespace kiln::source {

// Whether a precompiled header is known to keep what this pragma does, or else
// another check to see it. `text` starts after the word `pragma`.
bool SurvivesPrecompiling(llvm::StringRef text);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_PRAGMAS_H_
