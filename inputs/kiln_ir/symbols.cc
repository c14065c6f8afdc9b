#include "inputs/kiln_ir/symbols.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/status_macros.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::ir {
namespace {

constexpr uint64_t kMaxThreadsPerBlock = 1024;
constexpr uint64_t kMaxBlocksPerCluster = 8;
constexpr uint32_t kMaxParameterAlignment = 128;

bool IsIdentifier(llvm::StringRef name) {
  return !name.empty() && name != "_" && !llvm::isDigit(name[0]) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

// `name` is the field's, and `unit` what it counts.
absl::Status CheckSizes(const google::protobuf::RepeatedField<uint32_t>& sizes,
                        const char* name, uint64_t most, const char* unit) {
  if (sizes.empty()) return absl::OkStatus();
  if (sizes.size() != 3) {
    return Fault("expected {0} to be x, y and z, found {1}", name,
                 Counted(sizes.size(), "number"));
  }
  uint64_t product = 1;
  for (const uint64_t size : sizes) product *= std::min(size, most + 1);
  if (product >= 1 && product <= most) return absl::OkStatus();
  return Fault("expected {0} to make 1 to {1} {2}, found {3} x {4} x {5}", name,
               most, unit, sizes[0], sizes[1], sizes[2]);
}

absl::Status CheckLaunchBounds(const v1::LaunchBounds& bounds) {
  const uint64_t most = bounds.has_max_threads_per_block()
                            ? bounds.max_threads_per_block()
                            : kMaxThreadsPerBlock;
  if (most < 1 || most > kMaxThreadsPerBlock) {
    return Fault("expected max_threads_per_block to be 1 to {0}, found {1}",
                 kMaxThreadsPerBlock, most);
  }
  if (bounds.has_min_blocks_per_multiprocessor() &&
      bounds.min_blocks_per_multiprocessor() == 0) {
    return Fault(
        "expected min_blocks_per_multiprocessor to be at least 1, found 0");
  }
  KILN_RETURN_IF_ERROR(CheckSizes(bounds.required_block_size(),
                                  "required_block_size", most, "threads"));
  return CheckSizes(bounds.required_cluster_size(), "required_cluster_size",
                    kMaxBlocksPerCluster, "blocks");
}

absl::Status CheckRole(const v1::Function& function) {
  if (function.blocks().empty() &&
      (function.kernel() || function.exported() || function.no_inline())) {
    return Fault(
        "expected blocks, found none; a function that is defined elsewhere "
        "cannot be kernel, exported or no_inline");
  }
  if (function.kernel() && function.has_result())
    return Fault("a kernel returns nothing, so it cannot have a result");
  if (!function.kernel() && function.has_launch_bounds())
    return Fault("only a kernel can have launch_bounds");
  return CheckLaunchBounds(function.launch_bounds());
}

absl::StatusOr<const Type*> ResolveParameter(const v1::Parameter& parameter,
                                             bool of_kernel, Types& types) {
  const bool by_address = parameter.by_address();
  if (by_address && !of_kernel)
    return Fault("by_address is for a kernel's parameter");
  if (parameter.alignment_bytes() != 0 && !by_address)
    return Fault("alignment_bytes is for a parameter that is by_address");
  KILN_RETURN_IF_ERROR(
      CheckAlignment(parameter.alignment_bytes(), kMaxParameterAlignment));
  KILN_ASSIGN_OR_RETURN(const Type* type,
                        by_address ? types.Resolve(parameter.type())
                                   : types.ResolveValue(parameter.type()));
  if (parameter.no_alias() && (by_address || !type->Is(kPointer))) {
    return Fault("expected a pointer for no_alias, found {0}{1}", type->Name(),
                 by_address ? " by address" : "");
  }
  if (of_kernel)
    KILN_RETURN_IF_ERROR(CheckHostType(*type, /*is_kernel_parameter=*/true));
  return by_address ? types.Pointer(v1::SPACE_GENERIC) : type;
}

absl::Status CheckSpace(const v1::Global& global) {
  if (global.space() == v1::SPACE_SHARED) {
    if (global.has_initializer())
      return Fault("shared memory cannot have an initializer");
    if (global.exported()) return Fault("shared memory cannot be exported");
    return absl::OkStatus();
  }
  if (global.space() != v1::SPACE_GLOBAL &&
      global.space() != v1::SPACE_CONSTANT) {
    return Fault(
        "expected the space to be SPACE_GLOBAL, SPACE_CONSTANT or "
        "SPACE_SHARED, found {0}",
        v1::Space_Name(global.space()));
  }
  if (global.dynamic()) return Fault("only shared memory can be dynamic");
  return absl::OkStatus();
}

}  // namespace

absl::Status Symbols::Declare(const v1::Global& global, int index) {
  KILN_RETURN_IF_ERROR(CheckSpace(global));
  KILN_RETURN_IF_ERROR(CheckAlignment(global.alignment_bytes()));
  KILN_ASSIGN_OR_RETURN(const Type* type, types_.Resolve(global.type()));
  KILN_RETURN_IF_ERROR(global.exported()
                           ? CheckHostType(*type, /*is_kernel_parameter=*/false)
                           : CheckSharableType(*type));
  return Add({.name = global.name(),
              .index = index,
              .space = global.space(),
              .type = type});
}

absl::Status Symbols::Declare(const v1::Function& function, int index) {
  KILN_RETURN_IF_ERROR(CheckRole(function));
  Symbol symbol{.name = function.name(),
                .index = index,
                .is_function = true,
                .is_kernel = function.kernel()};
  if (function.has_result()) {
    const absl::StatusOr<const Type*> type =
        types_.ResolveValue(function.result());
    if (!type.ok()) return About("the result", type.status());
    symbol.type = *type;
  }
  llvm::SmallDenseSet<llvm::StringRef, 16> names;
  for (const v1::Parameter& parameter : function.parameters()) {
    if (parameter.name().empty()) {
      return Fault("expected parameter {0} to have a name, found none",
                   names.size() + 1);
    }
    if (!names.insert(parameter.name()).second) {
      return Fault("two parameters are named {0}", Quoted(parameter.name()));
    }
    const absl::StatusOr<const Type*> type =
        ResolveParameter(parameter, function.kernel(), types_);
    if (!type.ok())
      return About("parameter " + Quoted(parameter.name()), type.status());
    symbol.parameters.push_back(*type);
  }
  return Add(std::move(symbol));
}

void Symbols::AddNamesTo(Suggestion& suggestion) const {
  for (const Symbol& symbol : symbols_) suggestion.Consider(symbol.name);
}

absl::Status Symbols::Add(Symbol symbol) {
  if (!IsIdentifier(symbol.name)) {
    return Fault(
        "expected the name to be a C identifier other than '_', found {0}",
        Quoted(symbol.name));
  }
  const Symbol*& known = by_name_[symbol.name];
  if (known != nullptr) {
    return Fault("there is already a {0} named {1}",
                 known->is_function ? "function" : "global",
                 Quoted(symbol.name));
  }
  known = &symbols_.emplace_back(std::move(symbol));
  return absl::OkStatus();
}

absl::Status CheckHasAddress(const Symbol& symbol) {
  if (!symbol.is_kernel) return absl::OkStatus();
  return Fault(
      "{0} is a kernel, which only the host can launch; it has no address",
      Quoted(symbol.name));
}

}  // namespace kiln::ir
