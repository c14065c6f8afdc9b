#include "services/cli/inspect_format.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"

namespace kiln {
namespace {

constexpr char kUnknown[] = "unknown";
constexpr uint64_t kBarCells = 10;

// The name comes last, since it may be of any length.
using Row = std::array<std::string, 10>;

Row Headings() {
  return {"parameters", "registers", "spills",    "shared",     "stack",
          "block",      "waves",     "occupancy", "limited by", "kernel"};
}

// Such as S_, S1A_ and T0_, each of which can double a name's length.
int CountBackReferences(absl::string_view symbol) {
  int count = 0;
  bool is_open = false;
  for (const char each : symbol) {
    if (is_open && each == '_') ++count;
    is_open =
        each == 'S' || each == 'T' ||
        (is_open && (absl::ascii_isupper(each) || absl::ascii_isdigit(each)));
  }
  return count;
}

// The demangler has no limit on what it writes.
std::string Demangled(const std::string& symbol) {
  constexpr int kMaxBackReferences = 16;
  constexpr size_t kMaxBytes = 4096;
  if (!symbol.starts_with("_Z") || symbol.find('\0') != std::string::npos ||
      CountBackReferences(symbol) > kMaxBackReferences) {
    return symbol;
  }
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
      &std::free);
  if (name == nullptr) return symbol;
  // A template's name has the result's type, which for a kernel is void.
  const absl::string_view text = absl::StripPrefix(name.get(), "void ");
  return text.size() > kMaxBytes ? symbol : std::string(text);
}

std::string Bytes(bool is_known, uint64_t bytes) {
  return is_known ? absl::StrCat(bytes, " B") : kUnknown;
}

std::string Registers(bool is_known, uint32_t count, bool has_scalar,
                      uint32_t scalar) {
  std::string text = is_known ? absl::StrCat(count) : kUnknown;
  if (has_scalar) absl::StrAppend(&text, " + ", scalar, "s");
  return text;
}

std::string Parameters(const v1::Kernel& kernel) {
  if (!kernel.has_parameter_bytes() && kernel.parameters().empty())
    return kUnknown;
  return absl::StrCat(
      kernel.parameters_size(), " (",
      Bytes(kernel.has_parameter_bytes(), kernel.parameter_bytes()), ")");
}

std::string Stack(const v1::Kernel& kernel) {
  const bool is_bound = kernel.has_stack_bytes() && kernel.dynamic_stack();
  if (is_bound && kernel.stack_bytes() == 0) return kUnknown;
  return absl::StrCat(is_bound ? ">= " : "",
                      Bytes(kernel.has_stack_bytes(), kernel.stack_bytes()));
}

// Of `whole`, to the nearest; but only none is 0.
uint64_t Share(const v1::Occupancy& occupancy, uint64_t whole) {
  if (occupancy.active_waves() == 0) return 0;
  const uint64_t most = occupancy.max_waves();
  return std::clamp<uint64_t>(
      (occupancy.active_waves() * whole + most / 2) / most, 1, whole);
}

std::string Percentage(const v1::Occupancy& occupancy, Bars bars) {
  std::string text = absl::StrFormat("%3d%%", Share(occupancy, 100));
  if (bars == Bars::kNone) return text;
  text += ' ';
  const uint64_t full = Share(occupancy, kBarCells);
  for (uint64_t cell = 0; cell < kBarCells; ++cell) {
    if (bars == Bars::kUnicode) {
      text += cell < full ? "█" : "░";
    } else {
      text += cell < full ? '#' : '.';
    }
  }
  return text;
}

std::string Limits(const v1::Occupancy& occupancy) {
  return absl::StrJoin(
      occupancy.limits(), ", ", [](std::string* out, int limit) {
        const std::string& name = v1::OccupancyLimit_Name(limit);
        *out += name.empty() ? kUnknown
                             : absl::StrReplaceAll(
                                   absl::AsciiStrToLower(absl::StripPrefix(
                                       name, "OCCUPANCY_LIMIT_")),
                                   {{"_", " "}});
      });
}

Row RowOf(const v1::Kernel& kernel, Bars bars) {
  const v1::Occupancy& occupancy = kernel.occupancy();
  const bool is_known = occupancy.max_waves() != 0;
  return {
      Parameters(kernel),
      Registers(kernel.has_registers(), kernel.registers(),
                kernel.has_scalar_registers(), kernel.scalar_registers()),
      Registers(kernel.has_spilled_registers(), kernel.spilled_registers(),
                kernel.has_spilled_scalar_registers(),
                kernel.spilled_scalar_registers()),
      Bytes(kernel.has_shared_bytes(), kernel.shared_bytes()),
      Stack(kernel),
      is_known ? absl::StrCat(occupancy.threads_per_block()) : kUnknown,
      is_known
          ? absl::StrCat(occupancy.active_waves(), "/", occupancy.max_waves())
          : kUnknown,
      is_known ? Percentage(occupancy, bars) : kUnknown,
      is_known ? Limits(occupancy) : kUnknown,
      Printable(Demangled(kernel.name())),
  };
}

// In characters: bytes that continue one in UTF-8 do not count.
size_t Width(absl::string_view text) {
  return std::ranges::count_if(text,
                               [](char each) { return (each & 0xc0) != 0x80; });
}

std::string FormatTable(const v1::ImageDescription& image, Bars bars) {
  std::vector<Row> rows = {Headings()};
  for (const v1::Kernel& kernel : image.kernels())
    rows.push_back(RowOf(kernel, bars));
  std::array<size_t, std::tuple_size_v<Row> - 1> widths = {};
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], Width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      absl::StrAppend(&text, "  ", row[i],
                      std::string(widths[i] - Width(row[i]), ' '));
    }
    absl::StrAppend(&text, "  ", row.back(), "\n");
  }
  return text;
}

const char* KindName(v1::ArtifactKind kind) {
  switch (kind) {
    case v1::ARTIFACT_KIND_BINARY:
      return "binary";
    case v1::ARTIFACT_KIND_OBJECT:
      return "object";
    case v1::ARTIFACT_KIND_ASSEMBLY:
      return "assembly";
    case v1::ARTIFACT_KIND_BITCODE:
      return "bitcode";
    default:
      return "other data";
  }
}

}  // namespace

std::string FormatInspection(absl::string_view name,
                             const v1::InspectResponse& response, Bars bars) {
  if (response.images().empty())
    return absl::StrCat(Printable(name), ": no images\n");
  std::string text;
  for (const v1::ImageDescription& image : response.images()) {
    absl::StrAppend(&text, Printable(name), ": ",
                    image.architecture().empty()
                        ? "unknown architecture"
                        : Printable(image.architecture()),
                    ", ", KindName(image.kind()), ", ",
                    FormatBytes(image.size_bytes()), "\n");
    if (!image.kernels().empty()) {
      text += FormatTable(image, bars);
    } else if (image.kind() == v1::ARTIFACT_KIND_BINARY ||
               image.kind() == v1::ARTIFACT_KIND_OBJECT) {
      text += "  no kernels\n";
    }
  }
  return text;
}

}  // namespace kiln
