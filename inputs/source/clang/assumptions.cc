#include "inputs/source/clang/assumptions.h"

#include <memory>

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateInstCallback.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::source {

using clang::Sema;

namespace {

// What is assumed of a name.
constexpr char kNoOverload = 'f';
constexpr char kNoPartialSpecialization = 'p';
constexpr char kNoDefinition = 'd';
// It stands alone, and says that something was instantiated.
constexpr char kAny[] = "*";

// Classes and inline namespaces are left out of the name's scope.
std::string Key(char assumption, const clang::DeclContext* scope,
                clang::DeclarationName name) {
  std::string key = assumption + name.getAsString();
  for (; scope != nullptr; scope = scope->getParent()) {
    const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
    if (space != nullptr && !space->isInline())
      key.append(" in ").append(space->getName());
  }
  return key;
}

std::string Key(char assumption, const clang::NamedDecl& named) {
  return Key(assumption, named.getDeclContext(), named.getDeclName());
}

class Recorder final : public clang::TemplateInstantiationCallback {
 public:
  explicit Recorder(Assumptions::Names& names) : names_(names) {}

  // Null unless it records. Nothing else adds such a callback.
  static Recorder* Of(Sema& sema) {
    return sema.TemplateInstCallbacks.empty()
               ? nullptr
               : static_cast<Recorder*>(
                     sema.TemplateInstCallbacks.back().get());
  }

  void NoteCall(Sema& sema, clang::DeclarationName name,
                clang::SourceLocation place,
                llvm::ArrayRef<clang::Expr*> arguments) {
    Sema::AssociatedNamespaceSet spaces;
    Sema::AssociatedClassSet classes;
    sema.FindAssociatedClassesAndNamespaces(place, arguments, spaces, classes);
    for (const clang::DeclContext* space : spaces)
      names_.insert(Key(kNoOverload, space, name));
  }

  void NoteIncomplete(clang::QualType type) {
    const clang::TagDecl* tag =
        type->getBaseElementTypeUnsafe()->getAsTagDecl();
    if (tag != nullptr && tag->getDefinition() == nullptr)
      names_.insert(Key(kNoDefinition, *tag));
  }

  void atTemplateBegin(const Sema&,
                       const Sema::CodeSynthesisContext& step) override {
    if (step.Kind != Sema::CodeSynthesisContext::TemplateInstantiation) return;
    names_.insert(kAny);
    if (llvm::isa<clang::ClassTemplateSpecializationDecl, clang::VarDecl>(
            step.Entity)) {
      names_.insert(Key(kNoPartialSpecialization,
                        llvm::cast<clang::NamedDecl>(*step.Entity)));
    }
  }

  void atTemplateEnd(const Sema&, const Sema::CodeSynthesisContext&) override {}
  void initialize(const Sema&) override {}
  void finalize(const Sema&) override {}

 private:
  Assumptions::Names& names_;
};

bool NoteIf(bool is_incomplete, Sema& sema, clang::QualType type) {
  if (Recorder* recorder = Recorder::Of(sema); recorder && is_incomplete)
    recorder->NoteIncomplete(type);
  return is_incomplete;
}

// Whether the user adds to a library what an instance finds in other ways than
// those that are recorded. Libraries have these beside what they belong to.
bool ExtendsLibrary(const clang::FunctionDecl& function,
                    const FrontendJob& job) {
  const clang::SourceManager& sources =
      function.getASTContext().getSourceManager();
  const auto is_installed = [&](const clang::Decl& declaration) {
    return IsInstalled(job, sources.getFilename(sources.getExpansionLoc(
                                declaration.getLocation())));
  };
  const clang::DeclarationName name = function.getDeclName();
  const clang::Decl* extended = name.getCXXDeductionGuideTemplate();
  if (function.isConstexpr() && !function.isFirstDecl())
    extended = function.getFirstDecl();
  const bool allocates = name.isAnyOperatorNewOrDelete() &&
                         !llvm::isa<clang::CXXMethodDecl>(function);
  return (allocates || (extended != nullptr && is_installed(*extended))) &&
         !is_installed(function);
}

}  // namespace

// clang tells nobody what it looks for, so the linker puts these functions in
// the places of its own.

#define KILN_LOOK_UP                                                 \
  "_ZN5clang4Sema23ArgumentDependentLookupENS_15DeclarationNameENS_" \
  "14SourceLocationEN4llvm8ArrayRefIPNS_4ExprEEERNS_9ADLResultE"
#define KILN_TYPE "ENS_14SourceLocationENS_8QualTypeENS0_16CompleteTypeKindE"
#define KILN_ASK \
  "_ZN5clang4Sema23RequireCompleteTypeImpl" KILN_TYPE "PNS0_13TypeDiagnoserE"
#define KILN_REQUIRE \
  "_ZN5clang4Sema19RequireCompleteType" KILN_TYPE "RNS0_13TypeDiagnoserE"

using LookUpFunction = void(Sema&, clang::DeclarationName,
                            clang::SourceLocation, llvm::ArrayRef<clang::Expr*>,
                            clang::ADLResult&);
LookUpFunction ClangsLookUp __asm__("__real_" KILN_LOOK_UP);
LookUpFunction LookUp __asm__("__wrap_" KILN_LOOK_UP);

using TypeFunction = bool(Sema&, clang::SourceLocation, clang::QualType,
                          Sema::CompleteTypeKind, Sema::TypeDiagnoser*);
TypeFunction ClangsAsk __asm__("__real_" KILN_ASK);
TypeFunction Ask __asm__("__wrap_" KILN_ASK);
TypeFunction ClangsRequire __asm__("__real_" KILN_REQUIRE);
TypeFunction Require __asm__("__wrap_" KILN_REQUIRE);

void LookUp(Sema& sema, clang::DeclarationName name,
            clang::SourceLocation place, llvm::ArrayRef<clang::Expr*> arguments,
            clang::ADLResult& found) {
  ClangsLookUp(sema, name, place, arguments, found);
  if (Recorder* recorder = Recorder::Of(sema))
    recorder->NoteCall(sema, name, place, arguments);
}

bool Ask(Sema& sema, clang::SourceLocation place, clang::QualType type,
         Sema::CompleteTypeKind kind, Sema::TypeDiagnoser* diagnoser) {
  return NoteIf(ClangsAsk(sema, place, type, kind, diagnoser), sema, type);
}

bool Require(Sema& sema, clang::SourceLocation place, clang::QualType type,
             Sema::CompleteTypeKind kind, Sema::TypeDiagnoser* diagnoser) {
  return NoteIf(ClangsRequire(sema, place, type, kind, diagnoser), sema, type);
}

Assumptions::Assumptions(std::string_view saved) {
  for (const llvm::StringRef name : llvm::split(saved, '\n')) {
    if (!name.empty()) names_.emplace_hint(names_.end(), name);
  }
}

std::string Assumptions::Save() const { return llvm::join(names_, "\n"); }

void Assumptions::Record(Sema& sema, llvm::function_ref<void()> instantiate) {
  sema.TemplateInstCallbacks.push_back(std::make_unique<Recorder>(names_));
  instantiate();
  sema.TemplateInstCallbacks.pop_back();
}

bool Assumptions::AreBrokenBy(const clang::Decl& later,
                              const FrontendJob& job) const {
  if (names_.empty()) return false;
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(later)) {
    return llvm::any_of(
        llvm::cast<clang::DeclContext>(later).noload_decls(),
        [&](const clang::Decl* each) { return AreBrokenBy(*each, job); });
  }
  const auto assumes = [&](char assumption) {
    return names_.contains(
        Key(assumption, llvm::cast<clang::NamedDecl>(later)));
  };
  if (const clang::FunctionDecl* function = later.getAsFunction()) {
    if (function->isTemplateInstantiation()) return false;
    return ExtendsLibrary(*function, job) ||
           (!function->isCXXClassMember() &&
            !function->isFunctionTemplateSpecialization() &&
            assumes(kNoOverload));
  }
  if (llvm::isa<clang::UsingDecl>(later)) return assumes(kNoOverload);
  // clang itself refuses an explicit specialization that comes too late.
  if (llvm::isa<clang::ClassTemplatePartialSpecializationDecl,
                clang::VarTemplatePartialSpecializationDecl>(later) &&
      assumes(kNoPartialSpecialization))
    return true;
  const auto* pattern = llvm::dyn_cast<clang::ClassTemplateDecl>(&later);
  const auto* tag = llvm::dyn_cast<clang::TagDecl>(
      pattern == nullptr ? &later : pattern->getTemplatedDecl());
  return tag != nullptr && tag->isThisDeclarationADefinition() &&
         assumes(kNoDefinition);
}

}  // namespace kiln::source
