#include "inputs/source/clang/header_cache.h"

#include <utility>

#include "clang/Lex/Preprocessor.h"
#include "inputs/source/clang/arguments.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::source {
namespace {

using Facts = Precompiled::Facts;

constexpr llvm::StringRef kSeparator("\0", 1);

bool Reaches(const std::string& macro, int layers) {
  return layers > 1 || !IsLateMacro(macro);
}

}  // namespace

HeaderCache::HeaderCache(const Setup& setup, const Prefix& prefix)
    : setup_(setup), prefix_(prefix), known_(prefix.layers()) {
  for (int i = 0; i < prefix.layers(); ++i) {
    known_[i].key = llvm::join(setup.flags, kSeparator) + "\n" +
                    prefix.Describe(i + 1) + "\n";
  }
}

std::optional<HeadStart> HeaderCache::Find() {
  if (setup_.site.most_bytes() == 0) return std::nullopt;
  for (int layers = prefix_.layers(); layers > 0; --layers) {
    if (std::optional<HeadStart> start = Find(layers)) return start;
  }
  setup_.site.StartList();
  return std::nullopt;
}

std::optional<HeadStart> HeaderCache::Find(int layers) {
  Site& site = setup_.site;
  Layers& known = known_[layers - 1];
  if (!setup_.job.macros().empty()) {
    if (const Site::Value names = site.Recall("names " + known.key)) {
      for (const llvm::StringRef name : llvm::split(*names, ' '))
        known.names.insert(name.str());
    }
  }
  site.StartList();
  Site::Value value = site.Recall(KeyOf(known));
  known.is_new = value == nullptr;
  if (known.is_new) return std::nullopt;
  HeadStart start = {Precompiled(std::move(value)), layers,
                     Macros(known, /*matter=*/true),
                     Macros(known, /*matter=*/false)};
  if (start.headers.facts().state() == Facts::STATE_SEEN) {
    site.BeginStage("precompile");
    site.StartList();
    start.headers = Precompiled::Make(setup_, prefix_, layers, start.macros);
    site.Remember(KeyOf(known), start.headers.value());
    site.BeginStage("clang");
  }
  for (const std::string& macro : start.later_macros) {
    if (!Reaches(macro, layers) || !start.headers.Mentions(NameOfMacro(macro)))
      continue;
    known.names.insert(NameOfMacro(macro));
    known.has_new_names = known.is_new = true;
  }
  if (known.is_new || start.headers.facts().state() != Facts::STATE_PRECOMPILED)
    return std::nullopt;
  return start;
}

void HeaderCache::NoteLayer(int layers, clang::Preprocessor& preprocessor) {
  Layers& known = known_[layers - 1];
  if (!known.is_new) return;
  // This saves precompiling them in vain. It is Mentions that makes sure.
  for (const std::string& macro : Macros(known, /*matter=*/false)) {
    const clang::MacroInfo* definition = preprocessor.getMacroInfo(
        preprocessor.getIdentifierInfo(NameOfMacro(macro)));
    if (!Reaches(macro, layers) ||
        (definition != nullptr && !definition->isUsed()))
      continue;
    known.names.insert(NameOfMacro(macro));
    known.has_new_names = true;
  }
  setup_.site.Remember(KeyOf(known),
                       Precompiled::With(Facts::STATE_SEEN).value());
}

void HeaderCache::Finish() {
  setup_.site.StartList();
  for (const Layers& known : known_) {
    if (!known.has_new_names) continue;
    setup_.site.Remember(
        "names " + known.key,
        std::make_shared<const std::string>(llvm::join(known.names, " ")));
  }
}

std::vector<std::string> HeaderCache::Macros(const Layers& layers,
                                             bool matter) const {
  std::vector<std::string> macros = MacrosOf(setup_.job);
  std::erase_if(macros, [&](const std::string& macro) {
    const std::string name = NameOfMacro(macro);
    const bool is_first = &layers == &known_.front();
    return (name.empty() || (layers.names.contains(name) &&
                             Reaches(macro, is_first ? 1 : 2))) != matter;
  });
  return macros;
}

std::string HeaderCache::KeyOf(const Layers& layers) const {
  std::string key = "headers " + layers.key;
  for (const std::string& macro : Macros(layers, /*matter=*/true))
    key += std::to_string(macro.size()) + ":" + macro;
  return key;
}

}  // namespace kiln::source
