// Source.name_expressions.

#ifndef KILN_INPUTS_SOURCE_CLANG_NAMES_H_
#define KILN_INPUTS_SOURCE_CLANG_NAMES_H_

#include <memory>
#include <string>

#include "clang/AST/ASTConsumer.h"
#include "inputs/source/site.h"

namespace clang {
class CodeGenerator;
}

namespace kiln::source {

// For the end of the file. It has clang instantiate what the expressions name.
std::string UsesOfNames(const FrontendJob& job);

// Finds those uses, and at the end puts the symbols into `result`. It must come
// before `generator` among the consumers, and all arguments must outlive it.
std::unique_ptr<clang::ASTConsumer> CollectNames(
    const FrontendJob& job, clang::CodeGenerator& generator,
    v1::CompileResult& result);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_NAMES_H_
