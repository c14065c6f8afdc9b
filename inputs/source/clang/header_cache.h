#ifndef KILN_INPUTS_SOURCE_CLANG_HEADER_CACHE_H_
#define KILN_INPUTS_SOURCE_CLANG_HEADER_CACHE_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inputs/source/clang/precompile.h"

namespace kiln::source {

// The precompiled layers that one job starts from.
struct HeadStart {
  Precompiled headers;
  int layers;
  // The user's that they were made with, and those that they never mention.
  std::vector<std::string> macros;
  std::vector<std::string> later_macros;
};

// Decides for one job what is precompiled. Layers are, once they are met for
// the second time, so that a first compile costs no more than without.
//
// They are kept under only those macros that they use, since a JIT gives each
// kernel others.
class HeaderCache {
 public:
  // Both must outlive this.
  HeaderCache(const Setup& setup, const Prefix& prefix);

  // May precompile.
  std::optional<HeadStart> Find();

  // From the run that follows Find, at the end of each layer that it reads.
  void NoteLayer(int layers, clang::Preprocessor& preprocessor);

  // After that run.
  void Finish();

 private:
  struct Layers {
    // Without any macros.
    std::string key;
    // Of the macros that are known to matter.
    std::set<std::string> names;
    bool has_new_names = false;
    bool is_new = false;
  };

  std::optional<HeadStart> Find(int layers);

  // Those of the user's macros whose names are known to matter, or the others.
  std::vector<std::string> Macros(const Layers& layers, bool matter) const;
  std::string KeyOf(const Layers& layers) const;

  const Setup& setup_;
  const Prefix& prefix_;
  // For the first layer, and for the first two.
  std::vector<Layers> known_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_HEADER_CACHE_H_
