#include "core/diagnostics.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instruction.h"
#include "llvm/Support/JSON.h"

namespace kiln {
namespace {

// One mistake in unrolled or generated code can be reported thousands of times.
constexpr int kMaxDiagnostics = 100;
constexpr size_t kMaxMessageBytes = 8192;

}  // namespace

Place PlaceOf(const llvm::Function& function) {
  Place place{.function = function.getName().str()};
  if (const llvm::DISubprogram* source = function.getSubprogram()) {
    place.file = source->getFilename();
    place.line = source->getLine();
  }
  return place;
}

Place PlaceOf(const llvm::Instruction& instruction) {
  Place place = PlaceOf(*instruction.getFunction());
  const llvm::DILocation* source = instruction.getDebugLoc();
  if (source != nullptr && source->getLine() != 0) {
    place.file = source->getFilename();
    place.line = source->getLine();
    place.column = source->getColumn();
  } else {
    place.lacks_position = true;
  }
  return place;
}

Place PlaceOf(const llvm::GlobalVariable& variable) {
  return {.variable = variable.getName().str()};
}

absl::Status Diagnostics::Error(DiagnosticCode code, std::string_view message,
                                const Place& place) {
  Add(v1::SEVERITY_ERROR, code, message, place);
  if (status_.ok()) {
    result_.set_outcome(code.outcome);
    status_ = absl::InvalidArgumentError(std::string(message));
  }
  return status_;
}

void Diagnostics::Warning(DiagnosticCode code, std::string_view message,
                          const Place& place) {
  Add(v1::SEVERITY_WARNING, code, message, place);
}

void Diagnostics::Note(DiagnosticCode code, std::string_view message,
                       const Place& place) {
  Add(v1::SEVERITY_NOTE, code, message, place);
}

void Diagnostics::Conclude(const absl::Status& status) {
  if (status.ok()) {
    result_.set_outcome(v1::OUTCOME_SUCCEEDED);
  } else if (status_.ok()) {
    Error(codes::kInternalError, std::string(status.message())).IgnoreError();
  }
}

uint64_t Diagnostics::Remember(Place place) {
  remembered_.push_back(std::move(place));
  return remembered_.size();
}

Place Diagnostics::Recall(uint64_t number) const {
  if (number == 0 || number > remembered_.size())
    return {.lacks_position = true};
  return remembered_[number - 1];
}

void Diagnostics::Add(v1::Severity severity, DiagnosticCode code,
                      std::string_view message, Place place) {
  const bool first_error = severity == v1::SEVERITY_ERROR && status_.ok();
  if (result_.diagnostics_size() >= kMaxDiagnostics && !first_error) {
    if (dropped_++ == 0) {
      result_.mutable_diagnostics()->rbegin()->mutable_message()->append(
          "\n(further diagnostics are left out)");
    }
    return;
  }
  lacks_positions_ |= place.lacks_position;
  if (complete_) complete_(place);
  v1::Diagnostic diagnostic;
  diagnostic.set_severity(severity);
  diagnostic.set_code(std::string(code.name));
  diagnostic.set_message(
      absl::StrCat(ToUtf8(message.substr(0, kMaxMessageBytes)),
                   message.size() > kMaxMessageBytes ? "..." : ""));
  diagnostic.set_function(ToUtf8(place.function));
  if (!place.file.empty() || place.line != 0) {
    v1::SourcePosition& position = *diagnostic.mutable_position();
    position.set_file(ToUtf8(place.file));
    position.set_line(place.line);
    position.set_column(place.column);
  }
  const std::string bytes = diagnostic.SerializeAsString();
  if (std::ranges::none_of(result_.diagnostics(), [&](const auto& earlier) {
        return earlier.SerializeAsString() == bytes;
      })) {
    *result_.add_diagnostics() = std::move(diagnostic);
  }
}

std::string ToUtf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text)
                                  : llvm::json::fixUTF8(text);
}

}  // namespace kiln
