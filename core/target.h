// The interface between the pipeline and a target plugin: all that differs
// between vendors, and nothing else.

#ifndef KILN_CORE_TARGET_H_
#define KILN_CORE_TARGET_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "core/math_table.h"
#include "kiln/v1/compiler.pb.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class Function;
class Instruction;
class Module;
class TargetMachine;
}  // namespace llvm

namespace kiln {

class AssemblyInput;
class DeviceLibrary;
class Errata;
class Inspector;
class Lowering;
class Packer;

// Facts that hold for all of a target's architectures.
struct TargetTraits {
  // As in v1::Target.
  std::string_view name;
  // For messages, as in "the module is for NAME GPUs".
  std::string_view vendor;
  llvm::Triple triple;
  llvm::CallingConv::ID kernel_convention;
  // The start of the names of the target's own intrinsics.
  std::string_view intrinsic_prefix;
  unsigned shared_address_space;
  // Where LLVM's `null`, address 0, is an address like any other.
  std::span<const unsigned> spaces_with_address_zero;
  // Symbols that may stay undefined, because a later step supplies them.
  std::span<const std::string_view> runtime_symbols;
  // What Backend::Assemble takes from LLVM.
  llvm::CodeGenFileType assembler_input;
  std::string_view binary_extension;
  std::string_view assembly_extension;
  // Of each variadic argument; 0 for that of its type.
  unsigned variadic_alignment = 0;
  // The start of the names of old intrinsics that LLVM would upgrade wrongly.
  // They reach CreateBackend as they are, with "kiln." in place of "llvm.".
  std::string_view withheld_intrinsics;
  std::string_view object_extension = "o";
  // The start of the attributes in which an optimizer notes what a function
  // does without, such as a thread id. Empty if there are none.
  std::string_view inference_prefix;
};

struct DeviceLibraries {
  // Searched in this order, so the cheapest to load come first.
  std::vector<const DeviceLibrary*> libraries;
  // If not empty, why a module that needs one of them cannot have it.
  std::string unsupported;
};

// Of one kernel.
struct Limits {
  uint64_t static_shared_bytes = UINT64_MAX;
  uint64_t parameter_bytes = UINT64_MAX;
};

// For cutting one module by kernel.
struct SplitRules {
  // Whether Backend::Join can make one binary of its parts.
  bool can_join = false;
  // Symbols with this prefix set up the device libraries, so each part gets
  // them.
  std::string_view settings_prefix;
  // Those of the device libraries' functions, which a module may replace.
  std::span<const std::string_view> library_prefixes;
};

// A target set up for one job. A process has at most one at a time, so it may
// set LLVM's global options for as long as it lives.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual llvm::TargetMachine& machine() const = 0;
  virtual DeviceLibraries device_libraries() const = 0;
  virtual std::string oldest_driver() const = 0;

  virtual MathTable math() const { return {}; }
  virtual Limits limits() const { return {}; }

  // Whether an addrspacecast between two different spaces can be compiled.
  virtual bool CanCast(unsigned from, unsigned to) const {
    return from == 0 || to == 0;
  }

  // Why the architecture lacks one of the target's own intrinsics, and which
  // have it. Empty if it has it.
  virtual std::string WhyMissing(const llvm::Function& intrinsic) const {
    return "";
  }

  // Report what the code generator or the assembler would refuse, abort on or
  // get wrong in the optimized module, beyond what core checks for all targets.
  // The first sees every instruction, so it has to be quick.
  virtual void CheckInstruction(const llvm::Instruction& instruction,
                                Diagnostics& diagnostics) const {}
  virtual void CheckModule(const llvm::Module& module,
                           Diagnostics& diagnostics) const {}

  // Adds the rewrites that keep this job clear of LLVM's faults.
  virtual void ListErrata(Errata& errata) const {}

  // The target's last changes to the optimized module.
  virtual void PrepareCodegen(llvm::Module& module) const {}

  // Mends the assembly text that LLVM has printed.
  virtual void FinishAssembly(std::string& assembly) const {}

  // Makes the binary, or the object of a relocatable job, of the `code` that
  // LLVM generated for `module`. `kernels` arrive as the IR describes them, and
  // leave with what the binary and the assembler know.
  virtual absl::StatusOr<std::string> Assemble(
      std::string code, const llvm::Module& module,
      std::span<v1::Kernel> kernels, Diagnostics& diagnostics) const = 0;

  virtual SplitRules split_rules(const llvm::Module& module) const {
    return {};
  }

  // For a part of a module these two stand in for Assemble. The first may add
  // to the part's `code` and `kernels` what the second needs to know of
  // `module`.
  virtual void FinishPart(std::string& code, const llvm::Module& module,
                          std::span<v1::Kernel> kernels) const {}
  // Its backend has been created for an empty module.
  virtual absl::StatusOr<std::string> Join(
      std::span<const std::string_view> parts, std::span<v1::Kernel> kernels,
      Diagnostics& diagnostics) const {
    return absl::UnimplementedError("the target cannot join parts");
  }
};

// One vendor's GPUs. It lives as long as the process, and serves one job at a
// time. No job may affect the result of a later one.
class Target {
 public:
  virtual ~Target() = default;

  virtual const TargetTraits& traits() const = 0;

  // core adds what the traits and the packer tell.
  virtual v1::Target Describe() const = 0;

  // The versions of the tools and libraries that it uses.
  virtual std::vector<v1::Component> Components() const = 0;

  // Changes whenever something outside the plugin's own file changes its
  // output.
  virtual absl::StatusOr<std::string> Identity() const = 0;

  // The canonical spelling of the lower-case `name`. NOT_FOUND if it is not one
  // of this target's; another error, for the user, if it is but is malformed.
  virtual absl::StatusOr<std::string> FindArchitecture(
      std::string_view name) const = 0;

  // Of the layouts that the target can generate code for, the one for a module
  // that states `layout`.
  virtual llvm::DataLayout ChooseLayout(const llvm::DataLayout& layout) const {
    return llvm::DataLayout(traits().triple.computeDataLayout());
  }

  // For the job's modules of Kiln IR, which take the triple's default layout.
  // `job` outlives the result.
  virtual absl::StatusOr<std::unique_ptr<Lowering>> CreateLowering(
      const Job& job, Diagnostics& diagnostics) const = 0;

  // Checks the job's options, settles what they leave to `module`, and records
  // the result in the module's attributes and flags. `job` outlives the
  // backend.
  virtual absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
      const Job& job, llvm::Module& module, Diagnostics& diagnostics) const = 0;

  // Null if the target's assembly text is not taken as a module.
  virtual const AssemblyInput* assembly_input() const { return nullptr; }

  // Null if it has no file for several architectures.
  virtual const Packer* packer() const { return nullptr; }

  // Null if its binaries cannot be inspected.
  virtual const Inspector* inspector() const { return nullptr; }
};

}  // namespace kiln

#endif  // KILN_CORE_TARGET_H_
