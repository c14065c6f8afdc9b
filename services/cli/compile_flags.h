#ifndef KILN_SERVICES_CLI_COMPILE_FLAGS_H_
#define KILN_SERVICES_CLI_COMPILE_FLAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "kiln/v1/compiler.pb.h"
#include "services/cli/endpoint_flags.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

// Where results go. `kiln replay` has these too.
struct ResultFlags {
  std::string output;
  bool json = false;
  bool verbose = false;
};

void AddResultFlags(CLI::App& command, ResultFlags& flags);

// For a command's callback: throws CLI::ValidationError if they conflict.
void CheckResultFlags(const ResultFlags& flags);

// The command line of `kiln compile`.
struct CompileFlags {
  // Nothing unless the input is source code.
  std::optional<Language> LanguageOf(const std::string& input) const {
    return language ? language : kiln::LanguageOf(input);
  }

  std::vector<std::string> inputs;
  std::vector<std::string> link_inputs;
  ResultFlags result;
  std::string saved_request;
  // Of all inputs. Nothing: each file's name tells.
  std::optional<Language> language;
  std::vector<std::string> dependency_targets;
  FrontendOptions frontend;
  bool write_dependencies = false;
  std::string dependency_file;  // Empty: beside each output.

  // What --emit names. The request also asks for what the containers need.
  std::vector<v1::ArtifactKind> emitted_kinds;
  std::vector<v1::Container> containers;
  bool with_ptx = false;
  bool c_header = false;
  std::string symbol;  // Empty: after the output's default name.

  // What all requests share. It has no module, and no output twice.
  v1::CompileRequest request;

  EndpointOptions endpoint;
};

void DefineFlags(CLI::App& command, CompileFlags& flags);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_COMPILE_FLAGS_H_
