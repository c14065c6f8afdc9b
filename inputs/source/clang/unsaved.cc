#include "inputs/source/clang/unsaved.h"

#include <utility>
#include <vector>

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTDeserializationListener.h"

namespace kiln::source {
namespace {

constexpr char kDeferred[] = "kiln.deferred";

// Whether it is the type of a lambda that is numbered among all those of a
// namespace or a class. The file's own would start from the first number again,
// and so get the same symbols.
bool SharesItsNumbers(const clang::Type* type) {
  const auto* record = llvm::dyn_cast<clang::RecordType>(type);
  const auto* lambda =
      record == nullptr ? nullptr : record->getAsCXXRecordDecl();
  if (lambda == nullptr || !lambda->isLambda() ||
      lambda->getParentFunctionOrMethod() != nullptr ||
      lambda->isDependentContext())
    return false;
  const clang::Decl* owner = lambda->getLambdaContextDecl();
  const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(owner);
  return owner == nullptr ||
         (variable != nullptr && !variable->isInline() &&
          !llvm::isa<clang::ParmVarDecl, clang::VarTemplateSpecializationDecl>(
              variable));
}

class Restorer final : public clang::SemaConsumer,
                       clang::ASTDeserializationListener {
 public:
  void InitializeSema(clang::Sema& sema) override {
    sema_ = &sema;
    for (const clang::FunctionDecl* function : read_early_) Restore(*function);
  }

  ASTDeserializationListener* GetASTDeserializationListener() override {
    return this;
  }

  void DeclRead(clang::GlobalDeclID, const clang::Decl* read) override {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(read);
    if (function == nullptr) return;
    for (const auto* mark : function->specific_attrs<clang::AnnotateAttr>()) {
      if (mark->getAnnotation() != kDeferred) continue;
      sema_ == nullptr ? read_early_.push_back(function) : Restore(*function);
    }
  }

  void HandleInterestingDecl(clang::DeclGroupRef) override {}

  // While the table is empty, clang does not look at what the device uses, and
  // so would not read the marked functions in time.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* each : group) {
      Seed(*each);
      // An explicit instantiation makes the device use what it did not before.
      if (each->isFromASTFile() && llvm::isa<clang::FunctionDecl>(each))
        sema_->DeclsToCheckForDeferredDiags.insert(each);
    }
    return true;
  }

 private:
  void Seed(const clang::Decl& declaration) {
    if (!sema_->DeviceDeferredDiags.empty()) return;
    if (const auto* function = declaration.getAsFunction()) {
      sema_->DeviceDeferredDiags.try_emplace(function);
    } else if (const auto* scope =
                   llvm::dyn_cast<clang::DeclContext>(&declaration)) {
      for (const clang::Decl* each : scope->noload_decls()) Seed(*each);
    }
  }

  // Any error will do, since the job is then repeated without the header.
  void Restore(const clang::FunctionDecl& function) {
    sema_->DeviceDeferredDiags[&function].emplace_back(
        function.getLocation(),
        sema_->PDiag(
            clang::diag::err_typecheck_expression_not_modifiable_lvalue));
  }

  clang::Sema* sema_ = nullptr;
  std::vector<const clang::FunctionDecl*> read_early_;
};

}  // namespace

size_t CountPushedMacros(const clang::Sema& sema) {
  size_t count = 0;
  for (const auto& [name, stack] : sema.PP.PragmaPushMacroInfo)
    count += stack.size();
  return count;
}

bool HasUnsavedState(const clang::Sema& sema) {
  const clang::ASTContext& context = sema.Context;
  return sema.VisContext != nullptr || !sema.PragmaAttributeStack.empty() ||
         llvm::any_of(context.getTypes(), SharesItsNumbers) ||
         !context.CUDADeviceVarODRUsedByHost.empty() ||
         !context.CUDAExternalDeviceDeclODRUsedByHost.empty();
}

void MarkDeferredDiagnostics(clang::Sema& sema) {
  // clang would load all of these for each file, only to skip most.
  sema.DeclsToCheckForDeferredDiags.remove_if([&](const clang::Decl* each) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(each);
    return function != nullptr &&
           sema.getEmissionStatus(function, /*Final=*/true) !=
               clang::Sema::FunctionEmissionStatus::Emitted;
  });
  for (const auto& [function, diagnostics] : sema.DeviceDeferredDiags) {
    if (diagnostics.empty()) continue;
    const_cast<clang::FunctionDecl&>(*function).addAttr(
        clang::AnnotateAttr::CreateImplicit(sema.Context, kDeferred, nullptr,
                                            0));
  }
}

std::unique_ptr<clang::ASTConsumer> RestoreDeferredDiagnostics() {
  return std::make_unique<Restorer>();
}

}  // namespace kiln::source
