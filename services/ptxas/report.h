// What ptxas would have printed.

#ifndef KILN_SERVICES_PTXAS_REPORT_H_
#define KILN_SERVICES_PTXAS_REPORT_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"
#include "services/ptxas/command_line.h"

namespace kiln::ptxas {

std::string Fatal(absl::string_view message);

// For standard error. It has a fatal line unless HasCubin. Nothing if the
// assembler has not said why there is no cubin.
std::optional<std::string> Report(const v1::CompileResult& result,
                                  const CommandLine& line);

// In that case, what Kiln has to say.
std::string Explain(const v1::CompileResult& result);

// A result without a log is not of PTX.
bool HasCubin(const v1::CompileResult& result);

// For --version, of the default assembler. Empty if there is none.
std::string Version(const v1::ListTargetsResponse& listing);

}  // namespace kiln::ptxas

#endif  // KILN_SERVICES_PTXAS_REPORT_H_
