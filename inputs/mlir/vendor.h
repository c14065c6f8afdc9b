#ifndef KILN_INPUTS_MLIR_VENDOR_H_
#define KILN_INPUTS_MLIR_VENDOR_H_

#include <span>
#include <string>
#include <string_view>

#include "core/job.h"

namespace mlir {
class Attribute;
class DialectRegistry;
class ImplicitLocOpBuilder;
class OpPassManager;
class Operation;
class Value;
}  // namespace mlir

namespace kiln::mlir_input {

// What MLIR's conversion of gpu.shuffle gets wrong for one chip.
struct ShuffleFaults {
  // It is right only at a width that is a power of two.
  bool needs_power_of_two = false;
  // For `xor` by 16 or 32 at a width of 64 it swaps rows, which the chip
  // cannot.
  bool swaps_lanes = false;
  // It cannot read the other half of a wave of 64.
  bool stays_in_halves = false;
  // Then one that can, if there is any. It takes an i32 and the lane.
  std::string_view whole_wave_intrinsic;
};

// What a target contributes to reading MLIR. It is in the file `mlir.so` of the
// plugin's data folder, which kiln_mlir_vendor() of //inputs/mlir:vendor.bzl
// builds, and which defines
//
//   extern "C" const kiln::mlir_input::Vendor kKilnMlirVendor = {...};
struct Vendor {
  // Its dialect that translates to LLVM IR, followed by those that its passes
  // convert. The first has the attributes `kernel` and `target`.
  std::span<const std::string_view> dialects;

  // Adds those dialects, with their conversions and translation.
  void (*register_dialects)(mlir::DialectRegistry& registry);

  // The wave size that an attribute `target` of its dialect asks for, or 0.
  unsigned (*stated_wave_size)(mlir::Attribute target) = nullptr;
  // What tells the backend that a function needs waves of `size`.
  std::string (*wave_feature)(unsigned size) = nullptr;

  ShuffleFaults (*shuffle_faults)(const Job& job, unsigned wave_size) = nullptr;
  // Gives the active lanes the i32 of one of them: `lane`, which is uniform, or
  // if that is null the first.
  mlir::Value (*broadcast)(mlir::ImplicitLocOpBuilder& builder,
                           mlir::Value word, mlir::Value lane);
  // A bit for each active lane, in an i32 or an i64.
  mlir::Value (*active_lanes)(mlir::ImplicitLocOpBuilder& builder);

  // Rewrites in a gpu.module what the passes below cannot take, or emits an
  // error and returns false.
  bool (*prepare)(mlir::Operation* module, const Job& job) = nullptr;
  // Adds the passes that take a gpu.module without structured control flow to
  // the LLVM dialect and its own.
  void (*add_conversion)(mlir::OpPassManager& passes, const Job& job);
  // Adds those that also a module in these two dialects needs.
  void (*add_last_passes)(mlir::OpPassManager& passes) = nullptr;
  // Rewrites what the translation to LLVM IR would then get wrong.
  void (*finish)(mlir::Operation* module) = nullptr;
};

inline constexpr char kVendorSymbol[] = "kKilnMlirVendor";

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_VENDOR_H_
