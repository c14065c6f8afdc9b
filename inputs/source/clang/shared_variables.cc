// nvcc takes a __shared__ variable whose constructor or destructor does
// something, and runs neither. clang's code does the same, but its check
// refuses the variable. It has no flag for this, so the linker puts this
// function in the check's place.

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/SemaCUDA.h"

namespace kiln::source {

#define KILN_CHECK "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE"

void ClangsCheck(clang::SemaCUDA& sema,
                 clang::VarDecl& variable) __asm__("__real_" KILN_CHECK);
void Check(clang::SemaCUDA& sema,
           clang::VarDecl& variable) __asm__("__wrap_" KILN_CHECK);

static bool IsEmpty(clang::SemaCUDA& sema,
                    const clang::CXXConstructExpr& call) {
  clang::CXXConstructorDecl* constructor = call.getConstructor();
  return sema.isEmptyConstructor(call.getLocation(), constructor) &&
         sema.isEmptyDestructor(call.getLocation(),
                                constructor->getParent()->getDestructor());
}

void Check(clang::SemaCUDA& sema, clang::VarDecl& variable) {
  const auto* call =
      llvm::dyn_cast_or_null<clang::CXXConstructExpr>(variable.getInit());
  if (call == nullptr || !variable.hasAttr<clang::CUDASharedAttr>() ||
      variable.getInitStyle() != clang::VarDecl::CallInit ||
      !call->getConstructor()->isDefaultConstructor() ||
      call->getParenOrBraceRange().isValid() ||
      variable.getDeclContext()->isDependentContext() || IsEmpty(sema, *call))
    return ClangsCheck(sema, variable);
  // A library's class, such as cuda::barrier, is made to be used so.
  clang::ASTContext& context = variable.getASTContext();
  if (context.getSourceManager().isInSystemHeader(
          call->getConstructor()->getLocation()))
    return;
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  diagnostics.Report(
      variable.getLocation(),
      diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                  "the constructor and the destructor of the "
                                  "__shared__ variable %0 are not run"))
      << &variable;
}

}  // namespace kiln::source
