#ifndef KILN_CORE_DIAGNOSTICS_H_
#define KILN_CORE_DIAGNOSTICS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/diagnostic_codes.h"
#include "kiln/v1/compiler.pb.h"

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace kiln {

// Where a diagnostic points. Any part may be unknown.
struct Place {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string function;
};

// The function, and the source position if there is debug information.
Place PlaceOf(const llvm::Function& function);
Place PlaceOf(const llvm::Instruction& instruction);

// Records what one job has to tell its user, and the outcome that follows.
//
// A step that finds a fault reports it here and returns the status that Error
// gave it. A failed status that was not reported is an internal error.
class Diagnostics {
 public:
  // `result` must outlive this.
  explicit Diagnostics(v1::CompileResult& result) : result_(result) {}

  // Returns a failed status. The first error decides the outcome.
  absl::Status Error(DiagnosticCode code, std::string_view message,
                     const Place& place = {});
  void Warning(DiagnosticCode code, std::string_view message,
               const Place& place = {});
  void Note(DiagnosticCode code, std::string_view message,
            const Place& place = {});

  // Failed once there has been an error.
  absl::Status status() const { return status_; }

 private:
  void Add(v1::Severity severity, DiagnosticCode code, std::string_view message,
           const Place& place);

  v1::CompileResult& result_;
  absl::Status status_;
  int dropped_ = 0;
};

// Replaces bytes that are not UTF-8, which a protobuf string cannot carry.
// Names in a module are arbitrary bytes.
std::string ToUtf8(std::string_view text);

}  // namespace kiln

#endif  // KILN_CORE_DIAGNOSTICS_H_
