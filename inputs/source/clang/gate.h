#ifndef KILN_INPUTS_SOURCE_CLANG_GATE_H_
#define KILN_INPUTS_SOURCE_CLANG_GATE_H_

#include <memory>

#include "clang/AST/ASTConsumer.h"
#include "inputs/source/clang/prefix.h"

namespace kiln::source {

// Stands before the code generator. A precompiled header hands over what must
// be emitted at another time and in another order than the parser. This holds
// those declarations back until the prefix is past, and then sorts them.
//
// `progress` must outlive the result.
std::unique_ptr<clang::ASTConsumer> HoldBackHeaders(
    std::unique_ptr<clang::ASTConsumer> generator, const Progress& progress);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_GATE_H_
