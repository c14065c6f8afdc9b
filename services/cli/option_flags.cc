#include "services/cli/option_flags.h"

#include "services/base/text.h"

namespace kiln {
namespace {

constexpr Choice kLevels[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3}};
constexpr Choice kPrecisions[] = {{"ieee", v1::PRECISION_IEEE},
                                  {"relaxed", v1::PRECISION_RELAXED},
                                  {"approximate", v1::PRECISION_APPROXIMATE}};
constexpr Choice kPrintfKinds[] = {{"hostcall", v1::PRINTF_KIND_HOSTCALL},
                                   {"buffered", v1::PRINTF_KIND_BUFFERED}};
constexpr Choice kWaveSizes[] = {{"32", 32}, {"64", 64}};
constexpr Choice kCodeObjectVersions[] = {{"5", 5}, {"6", 6}};

// --NAME and --no-NAME, of which the last wins.
void AddSwitch(CLI::App& command, const std::string& name,
               const std::string& help, const std::function<void(bool)>& set) {
  command.add_flag_callback(
             "--" + name, [set] { set(true); }, help)
      ->trigger_on_parse();
  command
      .add_flag_callback(
          "--no-" + name, [set] { set(false); },
          "The opposite (default: as the module says)")
      ->trigger_on_parse();
}

}  // namespace

void AddVendorFlags(CLI::App& command, v1::CompileOptions& options) {
  command.option_defaults()->group("NVIDIA");
  AddValue(command, "--ptx-version", "X.Y", "PTX ISA version",
           [&](const std::string& text) {
             options.mutable_nvptx()->set_ptx_version(ValidUtf8(text));
           });
  AddValue(command, "--assembler", "NAME",
           "One named with --ptxas, or built-in", [&](const std::string& text) {
             options.mutable_nvptx()->set_assembler(ValidUtf8(text));
           });

  command.add_flag_callback(
      "--mad-wide", [&] { options.mutable_nvptx()->set_mad_wide(true); },
      "Use mad.wide, as Triton does");
  command.add_flag_callback(
      "--cuda-atomics",
      [&] { options.mutable_nvptx()->set_cuda_atomics(true); },
      "Treat seq_cst updates with no scope as CUDA's relaxed ones");

  command.option_defaults()->group("AMD");
  AddChoice(command, "--wave-size", kWaveSizes, "Threads in a wave",
            [&](int value) { options.mutable_amdgpu()->set_wave_size(value); });
  AddChoice(command, "--code-object-version", kCodeObjectVersions,
            "Version of the hsaco format", [&](int value) {
              options.mutable_amdgpu()->set_code_object_version(value);
            });
  command.add_flag_callback(
      "--no-true16", [&] { options.mutable_amdgpu()->set_no_true16(true); },
      "Put no 16-bit value in half a register, as in Triton");
  AddChoice(command, "--printf", kPrintfKinds,
            "As in HIP (the default), or as in OpenCL", [&](int value) {
              options.mutable_amdgpu()->set_printf_kind(
                  static_cast<v1::PrintfKind>(value));
            });
}

void AddOptionFlags(CLI::App& command, v1::CompileOptions& options) {
  command.option_defaults()->group("Code generation");
  AddChoice(command, "-O", kLevels, "Optimization level (default 3)",
            [&](int value) { options.set_optimization_level(value); });
  command.add_flag_callback(
      "--codegen-only", [&] { options.set_codegen_only(true); },
      "The IR is already optimized");
  AddValue(command, "--max-registers", "N", "Registers that a thread may use",
           [&](const std::string& text) {
             options.set_max_registers(
                 ParseCount("--max-registers", text, UINT16_MAX));
           });
  command.add_flag_callback(
      "--spills-are-errors", [&] { options.set_spills_are_errors(true); },
      "Fail if a kernel spills registers to memory");
  // Callbacks run in this order, so -g wins: it includes the lines.
  command.add_flag_callback(
      "--line-info", [&] { options.set_debug_info(v1::DEBUG_INFO_LINES); },
      "Keep source lines, for profilers");
  command.add_flag_callback(
      "-g,--debug-info", [&] { options.set_debug_info(v1::DEBUG_INFO_FULL); },
      "Keep all debug information");
  command.add_flag_callback(
      "--relocatable", [&] { options.set_relocatable(true); },
      "Compile for a later link");
  command.add_flag_callback(
      "--host-runs-constructors",
      [&] { options.set_host_runs_constructors(true); },
      "The host launches the kernels that run global constructors");

  command.add_flag_callback(
      "--via-assembly", [&] { options.set_via_assembly(true); },
      "With --emit asm,binary, assemble that text");
  command.add_flag_callback(
      "--no-split", [&] { options.set_split(v1::SPLIT_NONE); },
      "Compile the module whole, on one core");
  command
      .add_flag_callback(
          "--binary-per-kernel",
          [&] { options.set_split(v1::SPLIT_BINARY_PER_KERNEL); },
          "Write STEM.KERNEL.ARCH.EXT for each kernel")
      ->excludes("--no-split");

  command.option_defaults()->group("Floating point");
  command.add_flag_callback(
      "--fast-math", [&] { options.set_fast_math(true); },
      "Assume that nothing is infinite or NaN, which removes tests for those, "
      "as in a mask of -INFINITY; see --use-fast-math");
  AddSwitch(command, "ftz", "Flush f32 denormals to zero",
            [&](bool on) { options.set_flush_to_zero(on); });
  AddSwitch(command, "fma", "Contract multiplications and additions",
            [&](bool on) { options.set_fma_contraction(on); });
  AddChoice(command, "--div-precision", kPrecisions, "Of f32 division",
            [&](int value) {
              options.set_division_precision(static_cast<v1::Precision>(value));
            });
  AddChoice(command, "--sqrt-precision", kPrecisions, "Of the f32 square root",
            [&](int value) {
              options.set_sqrt_precision(static_cast<v1::Precision>(value));
            });

  AddVendorFlags(command, options);
}

}  // namespace kiln
