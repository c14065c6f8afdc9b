#include "inputs/source/clang/names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "core/text.h"

namespace kiln::source {
namespace {

constexpr char kUser[] = "__kiln_name_";

// What the one statement of `user` refers to, or null.
const clang::ValueDecl* NamedIn(const clang::FunctionDecl& user) {
  const auto* body =
      llvm::dyn_cast_or_null<clang::CompoundStmt>(user.getBody());
  const auto* use = body == nullptr || body->size() != 1
                        ? nullptr
                        : llvm::dyn_cast<clang::Expr>(body->body_front());
  if (use == nullptr) return nullptr;
  use = use->IgnoreParenCasts();
  if (const auto* address = llvm::dyn_cast<clang::UnaryOperator>(use);
      address != nullptr && address->getOpcode() == clang::UO_AddrOf)
    use = address->getSubExpr()->IgnoreParens();
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(use);
  return name == nullptr ? nullptr : name->getDecl();
}

// Null unless it is a kernel or a variable of the device that is defined here.
clang::GlobalDecl SymbolOf(const clang::ValueDecl* named) {
  if (const auto* kernel = llvm::dyn_cast_or_null<clang::FunctionDecl>(named);
      kernel != nullptr && kernel->hasAttr<clang::CUDAGlobalAttr>() &&
      kernel->isDefined())
    return {kernel->getDefinition(), clang::KernelReferenceKind::Kernel};
  if (const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(named);
      variable != nullptr && variable->getDefinition() != nullptr &&
      (variable->hasAttr<clang::CUDADeviceAttr>() ||
       variable->hasAttr<clang::CUDAConstantAttr>()))
    return variable->getDefinition();
  return {};
}

class Collector final : public clang::ASTConsumer {
 public:
  Collector(const FrontendJob& job, clang::CodeGenerator& generator,
            v1::CompileResult& result)
      : job_(job), generator_(generator), result_(result) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
    if (diagnostics.hasErrorOccurred()) return;
    for (const auto [i, text] : llvm::enumerate(job_.name_expressions())) {
      const auto* user =
          context.getTranslationUnitDecl()
              ->lookup(&context.Idents.get(Format("{0}{1}", kUser, i)))
              .find_first<clang::FunctionDecl>();
      const clang::GlobalDecl symbol =
          SymbolOf(user == nullptr ? nullptr : NamedIn(*user));
      if (symbol.getDecl() != nullptr) {
        (*result_.mutable_mangled_names())[text] =
            generator_.GetMangledName(symbol);
        // clang would leave out a variable that no kernel uses.
        generator_.GetAddrOfGlobal(symbol, /*isForDefinition=*/false);
        continue;
      }
      diagnostics.Report(diagnostics.getCustomDiagID(
          clang::DiagnosticsEngine::Error,
          "'%0' names no kernel, __device__ variable or __constant__ variable "
          "that this file defines"))
          << text;
    }
  }

 private:
  const FrontendJob& job_;
  clang::CodeGenerator& generator_;
  v1::CompileResult& result_;
};

}  // namespace

std::string UsesOfNames(const FrontendJob& job) {
  std::string text;
  for (const auto [i, name] : llvm::enumerate(job.name_expressions())) {
    text += Format(
        "\n\n#line 1 \"<name expression {1}>\"\nvoid {0}{1}() {{ (void)({2}); "
        "}\n",
        kUser, i, name);
  }
  return text;
}

std::unique_ptr<clang::ASTConsumer> CollectNames(
    const FrontendJob& job, clang::CodeGenerator& generator,
    v1::CompileResult& result) {
  return std::make_unique<Collector>(job, generator, result);
}

}  // namespace kiln::source
