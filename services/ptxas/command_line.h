#ifndef KILN_SERVICES_PTXAS_COMMAND_LINE_H_
#define KILN_SERVICES_PTXAS_COMMAND_LINE_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/options.pb.h"

namespace kiln::ptxas {

// What a command line for ptxas asks for.
struct CommandLine {
  bool wants_version = false;
  bool wants_help = false;

  // A path, or with `input_is_text` the PTX itself.
  std::string input;
  bool input_is_text = false;
  std::string output = "elf.o";
  // Empty: the assembler's default.
  std::string architecture;
  v1::CompileOptions options;

  // What of the assembler's log is printed.
  bool verbose = false;
  bool warn_on_spills = false;
  bool no_warnings = false;
};

// Fails for any that Kiln would not carry out just as ptxas does, also a wrong
// one. The message names the word.
absl::StatusOr<CommandLine> ParseCommandLine(
    std::span<const std::string> words);

}  // namespace kiln::ptxas

#endif  // KILN_SERVICES_PTXAS_COMMAND_LINE_H_
