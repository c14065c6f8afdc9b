#include "inputs/source/clang/prefix.h"

#include <deque>
#include <utility>

#include "clang/AST/ASTMutationListener.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "inputs/source/clang/arguments.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::source {
namespace {

// Nothing that a header has left unfinished can attach to these. The parser
// looks ahead, and the second keeps it from the next header until the first has
// been acted on.
constexpr char kMark[] = R"(#pragma clang system_header
_Static_assert(1, "kiln mark");
_Static_assert(1, "kiln after mark");
)";

llvm::StringRef MessageOf(const clang::Decl& declaration) {
  const auto* assertion = llvm::dyn_cast<clang::StaticAssertDecl>(&declaration);
  const auto* message = assertion == nullptr
                            ? nullptr
                            : llvm::dyn_cast_or_null<clang::StringLiteral>(
                                  assertion->getMessage());
  return message == nullptr ? "" : message->getBytes();
}

std::string MarkOf(size_t layer) {
  return kBuiltIn + ("/mark" + std::to_string(layer));
}

class Marks final : public clang::SemaConsumer, clang::ASTMutationListener {
 public:
  Marks(const Prefix& prefix, Run& run, Progress& progress)
      : prefix_(prefix), run_(run), progress_(progress) {}

  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  ASTMutationListener* GetASTMutationListener() override { return this; }
  void HandleInterestingDecl(clang::DeclGroupRef) override {}

  void InstantiationRequested(const clang::ValueDecl* value) override {
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(value);
        variable != nullptr && is_instantiating_)
      variables_.push_back(const_cast<clang::VarDecl*>(variable));
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    if (sema_->getDiagnostics().hasErrorOccurred()) return false;
    if (group.isNull() || is_instantiating_ ||
        !sema_->CodeSynthesisContexts.empty())
      return true;
    for (const clang::Decl* each : group) {
      progress_.was_too_early |=
          progress_.assumptions.AreBrokenBy(*each, run_.job());
    }
    if (progress_.was_too_early) return false;
    if (progress_.is_past()) return true;
    const clang::Decl& first = **group.begin();
    Sort(IsInLibrary(first));
    const llvm::StringRef message = MessageOf(first);
    if (message == "kiln mark") {
      is_at_mark_ = true;
      InstantiateEarly();
      if (IsSpoiled()) return false;
      if (progress_.on_mark) progress_.on_mark();
    } else if (message == "kiln after mark") {
      if (!std::exchange(is_at_mark_, false)) return false;
      ++progress_.passed;
      if (progress_.is_past()) sema_->PendingInstantiations = std::move(late_);
    }
    return true;
  }

 private:
  using Queue = std::deque<clang::Sema::PendingImplicitInstantiation>;

  bool IsInLibrary(const clang::Decl& declaration) const {
    if (sema_->PendingInstantiations.empty()) return false;
    const clang::SourceManager& sources = sema_->getSourceManager();
    return IsInstalled(run_.job(), sources.getFilename(sources.getExpansionLoc(
                                       declaration.getLocation())));
  }

  // What the user's headers need waits for the end of the file, as usual, since
  // the file may yet declare a better overload for it.
  void Sort(bool is_for_library) {
    for (const auto& each : sema_->PendingInstantiations) {
      const bool is_early =
          is_for_library && llvm::isa<clang::FunctionDecl>(each.first);
      (is_early ? early_ : late_).push_back(each);
    }
    sema_->PendingInstantiations.clear();
  }

  // Otherwise each use of a precompiled header would repeat this work, which is
  // most of what remains.
  void InstantiateEarly() {
    is_instantiating_ = true;
    sema_->PendingInstantiations.swap(early_);
    progress_.assumptions.Record(*sema_, [&] {
      sema_->PerformPendingInstantiations(/*LocalOnly=*/false,
                                          /*AtEndOfTU=*/false);
    });
    is_instantiating_ = false;
    // clang puts off a function that has no definition yet, but forgets such a
    // variable.
    for (clang::VarDecl* variable : std::exchange(variables_, {})) {
      if (variable->getDefinition() == nullptr)
        late_.emplace_back(variable, variable->getPointOfInstantiation());
    }
    Sort(/*is_for_library=*/false);
  }

  bool IsSpoiled() const {
    return sema_->getDiagnostics().hasErrorOccurred() || run_.sees_includer() ||
           llvm::any_of(run_.findings().result().diagnostics(),
                        [&](const v1::Diagnostic& each) {
                          return prefix_.IsOwn(each.position().file());
                        });
  }

  const Prefix& prefix_;
  Run& run_;
  Progress& progress_;
  clang::Sema* sema_ = nullptr;
  Queue early_, late_;
  bool is_at_mark_ = false;
  bool is_instantiating_ = false;
  std::vector<clang::VarDecl*> variables_;
};

}  // namespace

Prefix::Prefix(const Setup& setup)
    : leading_(FindLeadingIncludes(setup.text)),
      // Beside the file, where its #include "..." looks first.
      own_name_(setup.name.substr(0, setup.name.rfind('/') + 1) +
                "<leading includes>"),
      headers_(1) {
  std::vector<std::string> users(setup.job.forced_headers().begin(),
                                 setup.job.forced_headers().end());
  if (leading_.end != 0) users.push_back(own_name_);
  if (!users.empty()) headers_.push_back(std::move(users));
  for (const auto [layer, headers] : llvm::enumerate(headers_))
    headers.push_back(MarkOf(layer));
}

std::string Prefix::Describe(int layers) const {
  return layers == 1
             ? ""
             : llvm::join(headers_.back(), {"\0", 1}) + '\0' + leading_.text;
}

void Prefix::AddTo(Run& run, int layers) const {
  run.files().Add(own_name_, leading_.text);
  for (int layer = 0; layer < layers; ++layer) {
    run.files().Add(MarkOf(layer), kMark);
    run.Include(headers_[layer]);
    if (layer == 0) run.IncludeLateMacros();
  }
}

void Prefix::SkipInFile(Run& run) const {
  run.clang().getPreprocessor().setSkipMainFilePreamble(leading_.end,
                                                        /*StartOfLine=*/true);
}

std::unique_ptr<clang::ASTConsumer> FollowMarks(const Prefix& prefix, Run& run,
                                                Progress& progress) {
  return std::make_unique<Marks>(prefix, run, progress);
}

}  // namespace kiln::source
