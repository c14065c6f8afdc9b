#include "targets/nvptx/cubin.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/diagnostics.h"
#include "core/inspector.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/DataExtractor.h"

namespace kiln::nvptx {
namespace {

using Elf = llvm::object::ELF64LEFile;

// A section .nv.info or .nv.info.KERNEL is a list of records: a byte of format,
// a byte of attribute, and 16 bits that are the value or the size of what
// follows. The names are those that `cuobjdump -elf` prints.
constexpr uint8_t kFormatSized = 0x04;         // EIFMT_SVAL
constexpr uint8_t kMaxThreads = 0x05;          // EIATTR_MAX_THREADS
constexpr uint8_t kRequiredThreads = 0x10;     // EIATTR_REQNTID
constexpr uint8_t kFrameSize = 0x11;           // EIATTR_FRAME_SIZE
constexpr uint8_t kLeastStackSize = 0x12;      // EIATTR_MIN_STACK_SIZE
constexpr uint8_t kParameter = 0x17;           // EIATTR_KPARAM_INFO
constexpr uint8_t kParameterBlockSize = 0x19;  // EIATTR_CBANK_PARAM_SIZE
constexpr uint8_t kRegisters = 0x2f;           // EIATTR_REGCOUNT
constexpr uint8_t kClusterSize = 0x3d;         // EIATTR_CTA_PER_CLUSTER
constexpr uint8_t kLargeParameter = 0x45;      // EIATTR_KPARAM_INFO_V2
constexpr uint8_t kVirtualResources = 0x4a;    // EIATTR_VRC_CTA_INIT_COUNT
constexpr uint8_t kBarriers = 0x4c;            // EIATTR_NUM_BARRIERS

// .nv.compat has such records too: EICOMPAT_ATTR_CUDA_ACCELERATOR_TARGET.
constexpr uint8_t kAcceleratorTarget = 0x09;

constexpr uint32_t kInfoSection = 0x70000000;  // CUDA_INFO
constexpr uint8_t kEntrySymbol = 0x10;         // STO_CUDA_ENTRY
constexpr uint32_t kUnknownSize = 0xffffffff;
constexpr uint32_t kWarpSize = 32;

bool IsOld(const Elf::Elf_Ehdr& header) {
  return header.e_ident[llvm::ELF::EI_ABIVERSION] <=
         llvm::ELF::ELFABIVERSION_CUDA_V1;
}

// 90 for sm_90.
unsigned ArchitectureOf(const Elf::Elf_Ehdr& header) {
  return (header.e_flags >> (IsOld(header) ? 0 : 8)) & 0xff;
}

// What the driver keeps at the start of a kernel's section of shared memory.
uint64_t ReservedSharedBytes(const Elf::Elf_Ehdr& header) {
  return header.e_type == llvm::ELF::ET_EXEC && ArchitectureOf(header) >= 90
             ? 1024
             : 0;
}

struct Record {
  uint8_t attribute;
  uint16_t value;
  llvm::DataExtractor data;

  uint32_t Word(uint64_t index) const {
    uint64_t at = index * sizeof(uint32_t);
    return data.getU32(&at);
  }
};

// Of what follows a record's first four bytes.
size_t LeastSize(uint8_t attribute) {
  switch (attribute) {
    case kMaxThreads:
    case kRequiredThreads:
    case kClusterSize:
    case kParameter:
    case kLargeParameter:
      return 12;
    case kFrameSize:
    case kLeastStackSize:
    case kRegisters:
      return 8;
    default:
      return 0;
  }
}

llvm::Error ForEachRecord(const Elf& file, const Elf::Elf_Shdr& section,
                          llvm::function_ref<void(const Record&)> visit) {
  auto content = file.getSectionContents(section);
  if (!content) return content.takeError();
  const bool is_info = section.sh_type == kInfoSection;
  llvm::DataExtractor data(*content, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  while (cursor && !data.eof(cursor)) {
    const uint64_t at = section.sh_offset + cursor.tell();
    const uint8_t format = data.getU8(cursor);
    const uint8_t attribute = data.getU8(cursor);
    const uint16_t value = data.getU16(cursor);
    const llvm::StringRef rest =
        data.getBytes(cursor, format == kFormatSized ? value : 0);
    if (llvm::errorToBool(cursor.takeError()) || format == 0 ||
        format > kFormatSized ||
        (is_info && rest.size() < LeastSize(attribute))) {
      return llvm::createStringError(
          Format("the record at byte {0} is damaged", at));
    }
    visit({attribute, value,
           llvm::DataExtractor(rest, /*IsLittleEndian=*/true, 8)});
  }
  return cursor.takeError();
}

void ReadLaunchBound(const Record& record, v1::LaunchBounds& bounds) {
  uint32_t threads = 1;
  for (int i = 0; i < 3; ++i)
    threads = llvm::SaturatingMultiply(threads, record.Word(i));
  bounds.set_max_threads_per_block(threads);
  if (record.attribute != kRequiredThreads) return;
  bounds.clear_required_block_size();
  for (int i = 0; i < 3; ++i) bounds.add_required_block_size(record.Word(i));
}

// The offsets cannot be computed from the alignments: a parameter is aligned
// within the constant bank, where the block does not start at a round address.
void ReadParameter(const Record& record, v1::KernelParameter& parameter) {
  parameter.set_offset_bytes(record.Word(1) >> 16);
  const uint32_t bits = record.Word(2);
  parameter.set_size_bytes(record.attribute == kParameter ? bits >> 18
                                                          : bits & 0xffff);
}

llvm::Error ReadKernelRecords(const Elf& file, const Elf::Elf_Shdr& section,
                              CubinKernel& kernel) {
  v1::Kernel& description = kernel.description;
  std::map<uint16_t, v1::KernelParameter> parameters;
  description.set_parameter_bytes(0);
  llvm::Error error = ForEachRecord(file, section, [&](const Record& record) {
    switch (record.attribute) {
      case kParameterBlockSize:
        description.set_parameter_bytes(record.value);
        break;
      case kParameter:
      case kLargeParameter:
        ReadParameter(record, parameters[record.Word(1) & 0xffff]);
        break;
      case kMaxThreads:
      case kRequiredThreads:
        ReadLaunchBound(record, *description.mutable_launch_bounds());
        break;
      case kClusterSize:
        for (int i = 0; i < 3; ++i) {
          description.mutable_launch_bounds()->add_required_cluster_size(
              record.Word(i));
        }
        break;
      case kBarriers:
        kernel.barriers = record.value;
        break;
      case kVirtualResources:
        kernel.virtual_resources = record.value;
        break;
      default:
        break;
    }
  });
  for (const auto& [ordinal, parameter] : parameters)
    *description.add_parameters() = parameter;
  return error;
}

class Reader {
 public:
  explicit Reader(const Elf& file) : file_(file) {}

  llvm::Expected<Cubin> Read() && {
    auto sections = file_.sections();
    if (!sections) return sections.takeError();
    const auto* table = llvm::find_if(*sections, [](const auto& each) {
      return each.sh_type == llvm::ELF::SHT_SYMTAB;
    });
    if (table == sections->end())
      return llvm::createStringError("it has no symbol table");
    if (llvm::Error error = ReadSymbols(*table)) return std::move(error);
    for (const auto& section : *sections) {
      if (llvm::Error error = ReadSection(section)) return std::move(error);
    }
    const Elf::Elf_Ehdr& header = file_.getHeader();
    is_specific_ |= (header.e_flags &
                     (IsOld(header) ? llvm::ELF::EF_CUDA_ACCELERATORS_V1
                                    : llvm::ELF::EF_CUDA_ACCELERATORS)) != 0;
    cubin_.capability = ArchitectureOf(header);
    cubin_.architecture =
        Format("sm_{0}{1}", cubin_.capability, is_specific_ ? "a" : "");
    cubin_.is_relocatable = header.e_type == llvm::ELF::ET_REL;
    for (auto& [index, kernel] : kernels_)
      cubin_.kernels.push_back(std::move(kernel));
    return std::move(cubin_);
  }

 private:
  llvm::Error ReadSymbols(const Elf::Elf_Shdr& table) {
    auto symbols = file_.symbols(&table);
    if (!symbols) return symbols.takeError();
    auto names = file_.getStringTableForSymtab(table);
    if (!names) return names.takeError();
    for (const auto& [index, symbol] : llvm::enumerate(*symbols)) {
      auto name = symbol.getName(*names);
      if (!name) return name.takeError();
      if (symbol.getType() != llvm::ELF::STT_FUNC || symbol.isUndefined() ||
          (symbol.st_other & kEntrySymbol) == 0)
        continue;
      CubinKernel& kernel = kernels_[index];
      kernel.description.set_name(ToUtf8(*name));
      kernel.description.set_shared_bytes(0);
      kernel.description.set_wave_size(kWarpSize);
      by_name_[*name] = &kernel;
    }
    return llvm::Error::success();
  }

  llvm::Error ReadSection(const Elf::Elf_Shdr& section) {
    auto name = file_.getSectionName(section);
    if (!name) return name.takeError();
    if (*name == ".nv.info")
      return ForEachRecord(file_, section,
                           [&](const Record& record) { ReadFigure(record); });
    if (*name == ".nv.compat") {
      return ForEachRecord(file_, section, [&](const Record& record) {
        is_specific_ |=
            record.attribute == kAcceleratorTarget && record.value != 0;
      });
    }
    if (*name == ".nv_debug.shared") {
      cubin_.has_unplaced_shared_memory = section.sh_size != 0;
    } else if (name->consume_front(".nv.info.")) {
      if (CubinKernel* kernel = by_name_.lookup(*name))
        return ReadKernelRecords(file_, section, *kernel);
    } else if (name->consume_front(".nv.shared.")) {
      if (CubinKernel* kernel = by_name_.lookup(*name))
        return ReadSharedMemory(section.sh_size, kernel->description);
    } else if (name->consume_front(".text.")) {
      // Where assemblers before CUDA 13 keep the number of barriers.
      CubinKernel* kernel = by_name_.lookup(*name);
      if (kernel != nullptr && kernel->barriers == 0)
        kernel->barriers = (section.sh_flags >> 20) & 0x1f;
    }
    return llvm::Error::success();
  }

  llvm::Error ReadSharedMemory(uint64_t bytes, v1::Kernel& kernel) const {
    if (bytes > UINT32_MAX) {
      return llvm::createStringError(
          Format("the kernel '{0}' claims {1} bytes of shared memory",
                 kernel.name(), bytes));
    }
    kernel.set_shared_bytes(
        bytes - std::min(bytes, ReservedSharedBytes(file_.getHeader())));
    return llvm::Error::success();
  }

  // Of a symbol's index, and a number.
  void ReadFigure(const Record& record) {
    const auto found = kernels_.find(record.Word(0));
    if (found == kernels_.end()) return;
    v1::Kernel& kernel = found->second.description;
    const uint32_t figure = record.Word(1);
    if (record.attribute == kRegisters && figure != kUnknownSize)
      kernel.set_registers(figure);
    if (record.attribute != kFrameSize && record.attribute != kLeastStackSize)
      return;
    if (figure == kUnknownSize) {
      kernel.set_dynamic_stack(true);
    } else {
      kernel.set_stack_bytes(std::max(kernel.stack_bytes(), figure));
    }
  }

  const Elf& file_;
  Cubin cubin_;
  bool is_specific_ = false;
  // By their symbols' indices.
  std::map<size_t, CubinKernel> kernels_;
  llvm::StringMap<CubinKernel*> by_name_;
};

}  // namespace

absl::StatusOr<Cubin> ParseCubin(std::string_view cubin) {
  KILN_RETURN_IF_ERROR(CheckElf(cubin));
  if (ElfMachine(cubin) != llvm::ELF::EM_CUDA)
    return absl::DataLossError("it is not for an NVIDIA GPU");
  auto file = Elf::create(cubin);
  auto read = file ? Reader(*file).Read() : file.takeError();
  if (!read) return absl::DataLossError(llvm::toString(read.takeError()));
  return std::move(*read);
}

absl::StatusOr<std::vector<v1::Kernel>> ReadCubin(std::string_view cubin) {
  absl::StatusOr<Cubin> parsed = ParseCubin(cubin);
  if (!parsed.ok()) return CannotRead("the cubin", parsed.status());
  std::vector<v1::Kernel> kernels;
  kernels.reserve(parsed->kernels.size());
  for (CubinKernel& kernel : parsed->kernels)
    kernels.push_back(std::move(kernel.description));
  return kernels;
}

}  // namespace kiln::nvptx
