#include "targets/nvptx/describe.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/kernels.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/IR/Module.h"
#include "targets/nvptx/cubin.h"

namespace kiln::nvptx {
namespace {

constexpr uint32_t kWarpSize = 32;

void AdoptParameters(const v1::Kernel& recorded, v1::Kernel& kernel) {
  for (const auto& [from, to] :
       llvm::zip(recorded.parameters(), *kernel.mutable_parameters()))
    to.MergeFrom(from);
}

void DescribeLaunchBounds(const llvm::Function& function, v1::Kernel& kernel) {
  std::vector<uint32_t> block = NumbersInAttribute(function, "nvvm.reqntid");
  if (block.empty()) {
    block = NumbersInAttribute(function, "nvvm.maxntid");
  } else {
    block.resize(3, 1);
    kernel.mutable_launch_bounds()->mutable_required_block_size()->Assign(
        block.begin(), block.end());
  }
  if (!block.empty()) {
    kernel.mutable_launch_bounds()->set_max_threads_per_block(
        std::accumulate(block.begin(), block.end(), 1U, std::multiplies()));
  }
  for (const uint32_t blocks : NumbersInAttribute(function, "nvvm.minctasm")) {
    kernel.mutable_launch_bounds()->set_min_blocks_per_multiprocessor(blocks);
  }
  std::vector<uint32_t> cluster =
      NumbersInAttribute(function, "nvvm.cluster_dim");
  // A zero leaves the size to the launch.
  if (!cluster.empty() && cluster[0] != 0) {
    cluster.resize(3, 1);
    kernel.mutable_launch_bounds()->mutable_required_cluster_size()->Assign(
        cluster.begin(), cluster.end());
  }
}

}  // namespace

Callees DescribeFromModule(const llvm::Module& module,
                           std::span<v1::Kernel> kernels) {
  Callees callees;
  for (v1::Kernel& kernel : kernels) {
    const llvm::Function* function = module.getFunction(kernel.name());
    if (function == nullptr) continue;
    const CallTree calls = WalkCalls(*function);
    std::vector<std::string>& names = callees[kernel.name()];
    for (const llvm::Function* reached : calls.functions)
      names.push_back(reached->getName().str());
    std::ranges::sort(names);
    kernel.set_dynamic_stack(calls.dynamic_stack);
    DescribeLaunchBounds(*function, kernel);
    kernel.set_wave_size(kWarpSize);
    // PTX allows a parameter no more.
    constexpr uint32_t kMostAligned = 128;
    for (v1::KernelParameter& parameter : *kernel.mutable_parameters()) {
      if (parameter.alignment_bytes() > kMostAligned)
        parameter.set_alignment_bytes(kMostAligned);
    }
  }
  return callees;
}

void DescribeSpills(std::span<const std::string> callees,
                    const AssemblerLog& log, v1::Kernel& kernel) {
  uint32_t stores = 0, loads = 0;
  for (const std::string& function : callees) {
    const AssemblerLog::Spills spills = log.SpillsOf(function, kernel.name());
    stores += spills.store_bytes;
    loads += spills.load_bytes;
  }
  kernel.set_spill_store_bytes(stores);
  kernel.set_spill_load_bytes(loads);
}

absl::Status DescribeFromCubin(std::string_view cubin, const AssemblerLog& log,
                               const Callees& callees,
                               std::span<v1::Kernel> kernels) {
  KILN_ASSIGN_OR_RETURN(std::vector<v1::Kernel> recorded, ReadCubin(cubin));
  llvm::StringMap<v1::Kernel*> by_name;
  for (v1::Kernel& kernel : recorded) by_name[kernel.name()] = &kernel;
  for (v1::Kernel& kernel : kernels) {
    const auto reached = callees.find(kernel.name());
    v1::Kernel* own = by_name.lookup(kernel.name());
    if (reached == callees.end() || own == nullptr) {
      return absl::InternalError(
          Format("the kernel '{0}' is missing from the cubin", kernel.name()));
    }
    AdoptParameters(*own, kernel);
    own->clear_parameters();
    // The module has said more of these.
    own->clear_launch_bounds();
    own->clear_dynamic_stack();
    kernel.MergeFrom(*own);
    DescribeSpills(reached->second, log, kernel);
  }
  return absl::OkStatus();
}

}  // namespace kiln::nvptx
