#include "targets/nvptx/cubin.h"

#include <algorithm>
#include <map>

#include "core/diagnostics.h"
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
constexpr uint8_t kFrameSize = 0x11;           // EIATTR_FRAME_SIZE
constexpr uint8_t kLeastStackSize = 0x12;      // EIATTR_MIN_STACK_SIZE
constexpr uint8_t kParameter = 0x17;           // EIATTR_KPARAM_INFO
constexpr uint8_t kParameterBlockSize = 0x19;  // EIATTR_CBANK_PARAM_SIZE
constexpr uint8_t kRegisters = 0x2f;           // EIATTR_REGCOUNT
constexpr uint8_t kLargeParameter = 0x45;      // EIATTR_KPARAM_INFO_V2

constexpr uint8_t kEntrySymbol = 0x10;  // STO_CUDA_ENTRY
constexpr uint32_t kUnknownSize = 0xffffffff;

// 90 for sm_90.
unsigned ArchitectureOf(const Elf::Elf_Ehdr& header) {
  const bool is_old = header.e_ident[llvm::ELF::EI_ABIVERSION] <=
                      llvm::ELF::ELFABIVERSION_CUDA_V1;
  return (header.e_flags >> (is_old ? 0 : 8)) & 0xff;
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
};

llvm::Error ForEachRecord(const Elf& file, const Elf::Elf_Shdr& section,
                          llvm::function_ref<void(const Record&)> visit) {
  auto content = file.getSectionContents(section);
  if (!content) return content.takeError();
  llvm::DataExtractor data(*content, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  while (cursor && !data.eof(cursor)) {
    const uint8_t format = data.getU8(cursor);
    const uint8_t attribute = data.getU8(cursor);
    const uint16_t value = data.getU16(cursor);
    const llvm::StringRef rest =
        data.getBytes(cursor, format == kFormatSized ? value : 0);
    visit({attribute, value,
           llvm::DataExtractor(rest, /*IsLittleEndian=*/true, 8)});
  }
  return cursor.takeError();
}

// The offsets cannot be computed from the alignments: a parameter is aligned
// within the constant bank, where the block does not start at a round address.
llvm::Error ReadParameters(const Elf& file, const Elf::Elf_Shdr& section,
                           v1::Kernel& kernel) {
  std::map<uint16_t, v1::KernelParameter> parameters;
  kernel.set_parameter_bytes(0);
  llvm::Error error = ForEachRecord(file, section, [&](const Record& record) {
    if (record.attribute == kParameterBlockSize)
      kernel.set_parameter_bytes(record.value);
    if (record.attribute != kParameter && record.attribute != kLargeParameter)
      return;
    uint64_t at = sizeof(uint32_t);
    v1::KernelParameter& parameter = parameters[record.data.getU16(&at)];
    parameter.set_offset_bytes(record.data.getU16(&at));
    const uint32_t bits = record.data.getU32(&at);
    parameter.set_size_bytes(record.attribute == kParameter ? bits >> 18
                                                            : bits & 0xffff);
  });
  for (const auto& [ordinal, parameter] : parameters)
    *kernel.add_parameters() = parameter;
  return error;
}

class Reader {
 public:
  explicit Reader(const Elf& file) : file_(file) {}

  llvm::Expected<std::vector<v1::Kernel>> Read() {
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
    return std::vector<v1::Kernel>(llvm::make_second_range(kernels_).begin(),
                                   llvm::make_second_range(kernels_).end());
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
      v1::Kernel& kernel = kernels_[index];
      kernel.set_name(ToUtf8(*name));
      kernel.set_shared_bytes(0);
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
    if (name->consume_front(".nv.info.")) {
      if (v1::Kernel* kernel = by_name_.lookup(*name))
        return ReadParameters(file_, section, *kernel);
    } else if (name->consume_front(".nv.shared.")) {
      const uint64_t bytes = section.sh_size;
      if (v1::Kernel* kernel = by_name_.lookup(*name))
        kernel->set_shared_bytes(
            bytes - std::min(bytes, ReservedSharedBytes(file_.getHeader())));
    }
    return llvm::Error::success();
  }

  // Of a symbol's index, and a number.
  void ReadFigure(const Record& record) {
    uint64_t at = 0;
    const auto found = kernels_.find(record.data.getU32(&at));
    const uint32_t figure = record.data.getU32(&at);
    if (found == kernels_.end() || figure == kUnknownSize) return;
    v1::Kernel& kernel = found->second;
    if (record.attribute == kRegisters) kernel.set_registers(figure);
    if (record.attribute == kFrameSize || record.attribute == kLeastStackSize) {
      kernel.set_stack_bytes(std::max(kernel.stack_bytes(), figure));
    }
  }

  const Elf& file_;
  // By their symbols' indices.
  std::map<size_t, v1::Kernel> kernels_;
  llvm::StringMap<v1::Kernel*> by_name_;
};

}  // namespace

absl::StatusOr<std::vector<v1::Kernel>> ReadCubin(std::string_view cubin) {
  auto file = Elf::create(cubin);
  auto kernels = file ? Reader(*file).Read() : file.takeError();
  if (!kernels)
    return absl::DataLossError("cannot read the cubin: " +
                               llvm::toString(kernels.takeError()));
  return std::move(*kernels);
}

}  // namespace kiln::nvptx
