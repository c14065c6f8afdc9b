#ifndef KILN_INPUTS_SOURCE_CLANG_SETUP_H_
#define KILN_INPUTS_SOURCE_CLANG_SETUP_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inputs/source/site.h"

namespace clang {
class CompilerInvocation;
}

namespace kiln::source {

// What all runs of clang for one job share.
struct Setup {
  // Asks clang's driver. Nothing if that refuses, with the reason in `result`.
  // The first two must outlive the setup.
  static std::optional<Setup> Make(const FrontendJob& job, Site& site,
                                   v1::CompileResult& result);

  const FrontendJob& job;
  Site& site;

  // It lacks the file and the user's macros and forced headers, and so do the
  // flags that it is made of.
  std::shared_ptr<clang::CompilerInvocation> invocation;
  std::vector<std::string> flags;

  // The file's, as clang gets them.
  std::string name;
  std::string text;
  int64_t modified;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_SETUP_H_
