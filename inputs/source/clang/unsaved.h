// What clang 22 leaves out of a precompiled header.

#ifndef KILN_INPUTS_SOURCE_CLANG_UNSAVED_H_
#define KILN_INPUTS_SOURCE_CLANG_UNSAVED_H_

#include <cstddef>
#include <memory>

#include "clang/AST/ASTConsumer.h"

namespace clang {
class Sema;
}

namespace kiln::source {

// By #pragma push_macro, and not yet popped.
size_t CountPushedMacros(const clang::Sema& sema);

// Whether the headers read so far leave another state that would be lost. See
// also pragmas.h.
bool HasUnsavedState(const clang::Sema& sema);

// A function for both host and device may have errors that count only if the
// device uses it. Before the header is written, this marks such functions.
void MarkDeferredDiagnostics(clang::Sema& sema);

// With the header, this gives each of them an error in the place of its own.
std::unique_ptr<clang::ASTConsumer> RestoreDeferredDiagnostics();

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_UNSAVED_H_
