// Turns responses into text. Each result is whole lines, in which control
// characters from a module or a server are escaped.

#ifndef KILN_SERVICES_CLI_FORMAT_H_
#define KILN_SERVICES_CLI_FORMAT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "google/protobuf/message.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// "file:line:col: error: message, in function 'f' [code]". `input` stands in
// for a missing position, and `architectures` may be empty.
std::string FormatDiagnostic(absl::string_view input,
                             const v1::Diagnostic& diagnostic,
                             absl::string_view architectures, bool color);

// The same for each distinct diagnostic of `response`. One that only some of
// the architectures gave names them. With `shows_lines`, each is followed by
// its line of the file.
std::string FormatDiagnostics(absl::string_view input,
                              const v1::CompileResponse& response, bool color,
                              bool shows_lines = false);

// "kiln: error: message".
std::string FormatError(absl::string_view message, bool color);

// Each kernel's figures, and the time of each stage.
std::string FormatFigures(absl::string_view input,
                          const v1::CompileResult& result);

std::string FormatTargets(const v1::ListTargetsResponse& response);

// "name(i32, immediate i1) -> i64" for each, with the features that it needs.
std::string FormatBuiltins(const v1::ListBuiltinsResponse& response);

// Protobuf's JSON form, on one line.
std::string FormatJson(const google::protobuf::Message& message);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_FORMAT_H_
