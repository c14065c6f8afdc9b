#include "targets/nvptx/describe.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/kernels.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/DataExtractor.h"

namespace kiln::nvptx {
namespace {

// A section .nv.info.KERNEL is a list of records: a byte of format, a byte of
// attribute, and 16 bits that are the value or the size of what follows. The
// names are those that `cuobjdump -elf` prints.
constexpr uint8_t kFormatSized = 0x04;         // EIFMT_SVAL
constexpr uint8_t kParameter = 0x17;           // EIATTR_KPARAM_INFO
constexpr uint8_t kParameterBlockSize = 0x19;  // EIATTR_CBANK_PARAM_SIZE
constexpr uint8_t kLargeParameter = 0x45;      // EIATTR_KPARAM_INFO_V2

constexpr uint32_t kWarpSize = 32;

absl::Status Damaged(llvm::Error error) {
  return absl::InternalError("cannot read the assembler's cubin: " +
                             llvm::toString(std::move(error)));
}

absl::StatusOr<llvm::StringMap<llvm::ArrayRef<uint8_t>>> ReadInfoSections(
    std::string_view cubin) {
  auto file = llvm::object::ELF64LEFile::create(cubin);
  if (!file) return Damaged(file.takeError());
  auto sections = file->sections();
  if (!sections) return Damaged(sections.takeError());
  llvm::StringMap<llvm::ArrayRef<uint8_t>> by_kernel;
  for (const auto& section : *sections) {
    auto name = file->getSectionName(section);
    if (!name) return Damaged(name.takeError());
    if (!name->consume_front(".nv.info.")) continue;
    auto content = file->getSectionContents(section);
    if (!content) return Damaged(content.takeError());
    by_kernel[*name] = *content;
  }
  return by_kernel;
}

// The offsets cannot be computed from the alignments: a parameter is aligned
// within the constant bank, where the block does not start at a round address.
absl::Status ReadParameters(llvm::ArrayRef<uint8_t> section,
                            v1::Kernel& kernel) {
  kernel.set_parameter_bytes(0);
  const llvm::DataExtractor data(section, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  while (cursor && !data.eof(cursor)) {
    const uint8_t format = data.getU8(cursor);
    const uint8_t attribute = data.getU8(cursor);
    const uint16_t value = data.getU16(cursor);
    uint64_t at = cursor.tell();
    if (format == kFormatSized) data.skip(cursor, value);
    if (attribute == kParameterBlockSize) kernel.set_parameter_bytes(value);
    if (attribute != kParameter && attribute != kLargeParameter) continue;
    at += sizeof(uint32_t);
    const uint16_t ordinal = data.getU16(&at);
    const uint16_t offset = data.getU16(&at);
    const uint32_t bits = data.getU32(&at);
    if (ordinal >= kernel.parameters_size()) continue;
    v1::KernelParameter& parameter = *kernel.mutable_parameters(ordinal);
    parameter.set_offset_bytes(offset);
    parameter.set_size_bytes(attribute == kParameter ? bits >> 18
                                                     : bits & 0xffff);
  }
  return cursor ? absl::OkStatus() : Damaged(cursor.takeError());
}

void DescribeResources(std::span<const std::string> callees,
                       const AssemblerLog& log,
                       const AssemblerLog::Entry& entry, v1::Kernel& kernel) {
  if (entry.registers) kernel.set_registers(*entry.registers);
  kernel.set_shared_bytes(entry.shared_bytes);
  kernel.set_stack_bytes(
      std::max(entry.cumulative_stack_bytes,
               entry.frames.lookup(kernel.name()).stack_bytes));
  uint32_t stores = 0, loads = 0;
  for (const std::string& name : callees) {
    const AssemblerLog::Frame frame =
        (entry.frames.contains(name) ? entry.frames : log.frames).lookup(name);
    stores += frame.spill_store_bytes;
    loads += frame.spill_load_bytes;
  }
  kernel.set_spill_store_bytes(stores);
  kernel.set_spill_load_bytes(loads);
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
  }
  return callees;
}

absl::Status DescribeFromCubin(std::string_view cubin, const AssemblerLog& log,
                               const Callees& callees,
                               std::span<v1::Kernel> kernels) {
  KILN_ASSIGN_OR_RETURN(const auto sections, ReadInfoSections(cubin));
  for (v1::Kernel& kernel : kernels) {
    const auto reached = callees.find(kernel.name());
    const auto section = sections.find(kernel.name());
    const auto entry = log.entries.find(kernel.name());
    if (reached == callees.end() || section == sections.end() ||
        entry == log.entries.end()) {
      return absl::InternalError(
          Format("the kernel '{0}' is missing from the cubin", kernel.name()));
    }
    KILN_RETURN_IF_ERROR(ReadParameters(section->second, kernel));
    DescribeResources(reached->second, log, entry->second, kernel);
  }
  return absl::OkStatus();
}

}  // namespace kiln::nvptx
