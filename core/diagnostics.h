#ifndef KILN_CORE_DIAGNOSTICS_H_
#define KILN_CORE_DIAGNOSTICS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/diagnostic_codes.h"
#include "kiln/v1/compiler.pb.h"

namespace llvm {
class Function;
class GlobalVariable;
class Instruction;
}  // namespace llvm

namespace kiln {

// Where a diagnostic points. Any part may be unknown.
struct Place {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string function;
  // The global variable that it is about, whose line stands in for a missing
  // one.
  std::string variable;
  // It is about an instruction whose position only debug information can give.
  bool lacks_position = false;
};

// The function, and the source position if there is debug information.
Place PlaceOf(const llvm::Function& function);
Place PlaceOf(const llvm::Instruction& instruction);
Place PlaceOf(const llvm::GlobalVariable& variable);

// Records what one job has to tell its user, and the outcome that follows.
//
// A step that finds a fault reports it here and returns the status that Error
// gave it. A failed status that was not reported is an internal error.
class Diagnostics {
 public:
  // `result` must outlive this. `complete` may add to each place.
  explicit Diagnostics(v1::CompileResult& result,
                       std::function<void(Place&)> complete = nullptr)
      : result_(result), complete_(std::move(complete)) {}

  // Returns a failed status. The first error decides the outcome.
  absl::Status Error(DiagnosticCode code, std::string_view message,
                     const Place& place = {});
  void Warning(DiagnosticCode code, std::string_view message,
               const Place& place = {});
  void Note(DiagnosticCode code, std::string_view message,
            const Place& place = {});

  // Sets the outcome of a job that has ended with `status`.
  void Conclude(const absl::Status& status);

  // Failed once there has been an error.
  absl::Status status() const { return status_; }

  // For a place that has to pass through LLVM as a number, which is never 0. An
  // unknown number gives a place that lacks its position.
  uint64_t Remember(Place place);
  Place Recall(uint64_t number) const;

  // Whether any place had Place::lacks_position.
  bool lacks_positions() const { return lacks_positions_; }

 private:
  void Add(v1::Severity severity, DiagnosticCode code, std::string_view message,
           Place place);

  v1::CompileResult& result_;
  std::function<void(Place&)> complete_;
  std::vector<Place> remembered_;
  bool lacks_positions_ = false;
  absl::Status status_;
  int dropped_ = 0;
};

// Replaces bytes that are not UTF-8, which a protobuf string cannot carry.
// Names in a module are arbitrary bytes.
std::string ToUtf8(std::string_view text);

}  // namespace kiln

#endif  // KILN_CORE_DIAGNOSTICS_H_
