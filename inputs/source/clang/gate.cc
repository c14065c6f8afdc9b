#include "inputs/source/clang/gate.h"

#include <string>
#include <utility>
#include <vector>

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Frontend/MultiplexConsumer.h"

namespace kiln::source {
namespace {

using clang::DeclGroupRef;

class Gate final : public clang::MultiplexConsumer {
 public:
  Gate(std::unique_ptr<ASTConsumer> generator, const Progress& progress)
      : MultiplexConsumer(std::move(generator)), progress_(progress) {}

  void Initialize(clang::ASTContext& context) override {
    context_ = &context;
    MultiplexConsumer::Initialize(context);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (progress_.is_past()) Open();
    if (is_open_) return MultiplexConsumer::HandleTopLevelDecl(group);
    for (clang::Decl* each : group) Sift(*each);
    return true;
  }

  void HandleInterestingDecl(DeclGroupRef group) override {
    if (is_open_) return MultiplexConsumer::HandleInterestingDecl(group);
    for (clang::Decl* each : group) Sift(*each);
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    Open();
    MultiplexConsumer::HandleTranslationUnit(context);
  }

 private:
  void Sift(clang::Decl& declaration) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* each :
           llvm::cast<clang::DeclContext>(declaration).decls())
        Sift(*each);
    } else if (llvm::isa<clang::FileScopeAsmDecl>(declaration) ||
               (!declaration.isTemplated() &&
                context_->DeclMustBeEmitted(&declaration))) {
      held_.push_back(&declaration);
    } else {
      MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(&declaration));
    }
  }

  // The instances of one template have one place.
  std::string NameOf(const clang::Decl& declaration) const {
    std::string name;
    llvm::raw_string_ostream stream(name);
    if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(&declaration)) {
      named->getNameForDiagnostic(stream, context_->getPrintingPolicy(),
                                  /*Qualified=*/true);
    }
    return name;
  }

  void Open() {
    if (std::exchange(is_open_, true)) return;
    llvm::sort(held_, [&](const clang::Decl* a, const clang::Decl* b) {
      return a->getLocation() == b->getLocation()
                 ? NameOf(*a) < NameOf(*b)
                 : context_->getSourceManager().isBeforeInTranslationUnit(
                       a->getLocation(), b->getLocation());
    });
    for (clang::Decl* each : held_)
      MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(each));
  }

  const Progress& progress_;
  clang::ASTContext* context_ = nullptr;
  std::vector<clang::Decl*> held_;
  bool is_open_ = false;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> HoldBackHeaders(
    std::unique_ptr<clang::ASTConsumer> generator, const Progress& progress) {
  return std::make_unique<Gate>(std::move(generator), progress);
}

}  // namespace kiln::source
