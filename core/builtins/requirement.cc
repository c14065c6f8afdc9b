#include "core/builtins/requirement.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::builtins {
namespace {

// Each of these consumes what it reads of `text`.
std::string UnmetAlternatives(llvm::StringRef& text, FeatureTest has);

std::string UnmetTerm(llvm::StringRef& text, FeatureTest has) {
  if (text.consume_front("(")) {
    std::string unmet = UnmetAlternatives(text, has);
    text.consume_front(")");
    return unmet;
  }
  const bool negated = text.consume_front("!");
  const llvm::StringRef name = text.take_front(text.find_first_of(",|)"));
  text = text.drop_front(name.size());
  if (name.empty() || has(name) != negated) return "";
  return (negated ? "a target without " : "") + name.str();
}

std::string UnmetConjunction(llvm::StringRef& text, FeatureTest has) {
  llvm::SmallVector<std::string> unmet;
  do {
    std::string term = UnmetTerm(text, has);
    if (!term.empty()) unmet.push_back(std::move(term));
  } while (text.consume_front(","));
  for (std::string& term : unmet) {
    if (unmet.size() > 1 && llvm::StringRef(term).contains(" or ")) {
      term.insert(0, "(").append(")");
    }
  }
  return llvm::join(unmet, " and ");
}

std::string UnmetAlternatives(llvm::StringRef& text, FeatureTest has) {
  llvm::SmallVector<std::string> unmet;
  do {
    unmet.push_back(UnmetConjunction(text, has));
  } while (text.consume_front("|"));
  return llvm::is_contained(unmet, "") ? "" : llvm::join(unmet, " or ");
}

}  // namespace

std::string Unmet(std::string_view requirement, FeatureTest has) {
  llvm::StringRef text = requirement;
  return UnmetAlternatives(text, has);
}

}  // namespace kiln::builtins
