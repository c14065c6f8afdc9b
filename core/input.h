// The interface between the pipeline and an input: all that differs between
// formats, and nothing else.

#ifndef KILN_CORE_INPUT_H_
#define KILN_CORE_INPUT_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "core/target.h"
#include "kiln/v1/compiler.pb.h"

namespace llvm {
class AsmParserContext;
class LLVMContext;
}  // namespace llvm

namespace kiln {

// One of a request's modules, decoded.
class InputFile {
 public:
  // `module` must outlive this.
  explicit InputFile(const v1::Module& module);

  const v1::Module& module() const { return *module_; }
  const std::string& name() const { return module_->name(); }

  // Text is in UTF-8, without a byte order mark, and its lines end in LF or
  // CRLF. Other bytes are as they came. A NUL follows.
  std::string_view data() const;

 private:
  const v1::Module* module_;
  std::optional<std::string> converted_;
};

struct LoadedTarget {
  const Target* operator->() const { return target.get(); }

  std::unique_ptr<Target> target;
  // As in PluginContext. What a target adds for an input lies here.
  std::filesystem::path data_folder;
};

using LoadedTargets = std::span<const LoadedTarget>;

// The job for which a file is loaded, and what core does for the file's input.
class Loader {
 public:
  // Makes a module once more, and records where its parts are in its text.
  using Reread =
      std::function<std::unique_ptr<llvm::Module>(llvm::AsmParserContext&)>;

  virtual ~Loader() = default;

  virtual const Job& job() const = 0;
  virtual const Target& target() const = 0;
  virtual LoadedTargets targets() const = 0;
  virtual llvm::LLVMContext& context() const = 0;
  virtual Diagnostics& diagnostics() const = 0;
  // For a module that states none.
  virtual llvm::DataLayout default_layout() const = 0;

  // For the timings. `name` is a literal.
  virtual void BeginStage(std::string_view name) = 0;

  // Each module that an input makes passes through here, once. It is refused
  // if it is invalid or for another target, and else gets the job's triple and
  // layout. `reread` may be null, and places a fault in LLVM's own text.
  virtual absl::Status Admit(llvm::Module& module, const Reread& reread) = 0;

  // For a file that makes several modules. Messages call `other` by `name`.
  virtual absl::Status Link(llvm::Module& module,
                            std::unique_ptr<llvm::Module> other,
                            const std::string& name) = 0;

  // Adds to CompileResult.mangled_names.
  virtual void NameSymbol(const std::string& expression,
                          const std::string& symbol) = 0;
};

// The file goes to the target's AssemblyInput as it is, and cannot be linked.
struct Assembly {};

using Loaded = std::variant<std::unique_ptr<llvm::Module>, Assembly>;

// One format. It lives as long as the process, and serves one job at a time.
class Input {
 public:
  virtual ~Input() = default;

  // For messages, such as "LLVM IR".
  virtual std::string_view name() const = 0;

  // Looks at the start of the file alone. The first input that says yes has
  // the file, and the methods below see only such files.
  virtual bool Recognizes(const InputFile& file) const = 0;

  // For a format whose parser recurses: the offset of the first bracket that
  // nests deeper than `limit`. Such a file is refused, and not loaded.
  virtual std::optional<size_t> FindTooDeep(const InputFile& file,
                                            uint32_t limit) const {
    return std::nullopt;
  }

  // With Job::locating, gives each instruction a position if it can.
  virtual absl::StatusOr<Loaded> Load(const InputFile& file,
                                      Loader& loader) const = 0;

  // Points `place`, which names a function or a variable, into the file, if
  // that has the symbol and can improve on the place. Returns whether it has.
  virtual bool Locate(const InputFile& file, Place& place) const {
    return false;
  }

  // Changes whenever something outside the worker's own file changes what is
  // loaded for `target`.
  virtual std::string Identity(std::string_view target) const { return ""; }
};

}  // namespace kiln

#endif  // KILN_CORE_INPUT_H_
