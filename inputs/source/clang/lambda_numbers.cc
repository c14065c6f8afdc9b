// lambda-in-reopened-scope: in CUDA and HIP, a lambda's symbol has its number
// among those of its scope. clang counts anew in each `namespace a { ... }` and
// `extern "C++" { ... }`, so two lambdas get one symbol, and one body. The
// linker puts this function in the place of the one that finds the counter.

#include "clang/AST/ASTContext.h"

namespace kiln::source {

#define KILN_FIND \
  "_ZN5clang10ASTContext24getManglingNumberContextEPKNS_11DeclContextE"

clang::MangleNumberingContext& ClangsCounter(
    clang::ASTContext& context,
    const clang::DeclContext* scope) __asm__("__real_" KILN_FIND);
clang::MangleNumberingContext& Counter(
    clang::ASTContext& context,
    const clang::DeclContext* scope) __asm__("__wrap_" KILN_FIND);

clang::MangleNumberingContext& Counter(clang::ASTContext& context,
                                       const clang::DeclContext* scope) {
  const clang::DeclContext* whole = scope->getRedeclContext();
  return ClangsCounter(
      context, whole->isFileContext() ? whole->getPrimaryContext() : scope);
}

}  // namespace kiln::source
