#ifndef KILN_INPUTS_SOURCE_CLANG_PREFIX_H_
#define KILN_INPUTS_SOURCE_CLANG_PREFIX_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "clang/AST/ASTConsumer.h"
#include "inputs/source/clang/assumptions.h"
#include "inputs/source/clang/leading_includes.h"
#include "inputs/source/clang/run.h"

namespace kiln::source {

// The headers that come before a file's own text, in one or two layers: those
// of Kiln or the SDK, and then the forced headers and the leading includes.
//
// Each layer ends in a mark, at which clang does the same whether or not the
// layer is being precompiled. So the result does not tell which were.
class Prefix {
 public:
  // `setup` must outlive this.
  explicit Prefix(const Setup& setup);

  int layers() const { return static_cast<int>(headers_.size()); }

  // With the setup's flags, all that the first layers depend on besides files
  // and macros.
  std::string Describe(int layers) const;

  // Has `run` read the first layers before its file. This must outlive it.
  void AddTo(Run& run, int layers) const;

  // Once `run` has begun, leaves out of its file what the layers have.
  void SkipInFile(Run& run) const;

  // Whether it is the header that stands for the leading includes.
  bool IsOwn(const std::string& name) const { return name == own_name_; }

 private:
  const LeadingIncludes leading_;
  const std::string own_name_;
  std::vector<std::vector<std::string>> headers_;
};

// How far a run has come through a prefix.
struct Progress {
  bool is_past() const { return passed == layers; }

  // How many the run reads, counting those that are precompiled.
  int layers;
  // A layer is passed only if it means what it would without the marks.
  int passed = 0;
  // Is called at the end of each such layer, before that number grows.
  std::function<void()> on_mark;
  // Of the templates that were instantiated at the marks.
  Assumptions assumptions;
  // A declaration has broken them, and so stopped the run.
  bool was_too_early = false;
};

// Acts on the marks, and stops the run at its first error. All arguments must
// outlive it.
std::unique_ptr<clang::ASTConsumer> FollowMarks(const Prefix& prefix, Run& run,
                                                Progress& progress);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_PREFIX_H_
