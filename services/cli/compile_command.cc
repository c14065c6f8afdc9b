#include "services/cli/compile_command.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/diagnostic_codes.h"
#include "core/status_macros.h"
#include "services/base/mutex.h"
#include "services/base/parallel.h"
#include "services/base/text.h"
#include "services/cli/containers.h"
#include "services/cli/files.h"
#include "services/cli/format.h"
#include "services/cli/outputs.h"
#include "services/cli/source.h"

namespace kiln {
namespace {

// What came of one input file.
struct FileReport {
  v1::CompileResponse response;  // Without the artifacts' bytes.
  absl::Status call;             // If an error, the response only restates it.
  std::vector<absl::Status> write_errors;
};

absl::Status ReadModule(const std::string& path, v1::Module& module) {
  module.set_name(ModuleName(path));
  KILN_ASSIGN_OR_RETURN(std::string data, ReadInput(path));
  module.set_data(std::move(data));
  return absl::OkStatus();
}

// For a file that got no response, so that --json still has a line for it.
v1::CompileResponse FailedResponse(const v1::CompileRequest& request,
                                   DiagnosticCode code,
                                   absl::string_view message) {
  v1::CompileResponse response;
  for (const std::string& architecture : request.architectures()) {
    v1::CompileResult& result = *response.add_results();
    result.set_architecture(architecture);
    result.set_outcome(code.outcome);
    v1::Diagnostic& diagnostic = *result.add_diagnostics();
    diagnostic.set_severity(v1::SEVERITY_ERROR);
    diagnostic.set_code(std::string(code.name));
    diagnostic.set_message(ValidUtf8(message));
  }
  return response;
}

FileReport Unreadable(const v1::CompileRequest& request, absl::string_view what,
                      const absl::Status& cause) {
  return {FailedResponse(
      request, codes::kUnreadableInput,
      absl::StrCat("cannot read ", what, ": ", cause.message()))};
}

// What any of the results depends on.
Paths Union(const std::vector<Paths>& prerequisites) {
  Paths all;
  std::set<absl::string_view> seen;
  for (const Paths& list : prerequisites) {
    for (const std::string& path : list) {
      if (seen.insert(path).second) all.push_back(path);
    }
  }
  return all;
}

// Writes the outputs, which are named after `path`. There are `prerequisites`
// for each result, or none.
FileReport Conclude(const std::string& path, const CompileFlags& flags,
                    absl::StatusOr<v1::CompileResponse> response,
                    const Endpoint& endpoint, Outputs& outputs,
                    std::vector<Paths> prerequisites = {}) {
  if (!response.ok()) {
    return {FailedResponse(flags.request, codes::kServiceError,
                           response.status().message()),
            response.status()};
  }
  FileReport report = {*std::move(response)};
  const auto note = [&](absl::Status status) {
    if (!status.ok()) report.write_errors.push_back(std::move(status));
  };
  // A container that lacks an architecture would fail only where it is loaded.
  if (std::ranges::count(report.response.results(), v1::OUTCOME_SUCCEEDED,
                         &v1::CompileResult::outcome) ==
      report.response.results_size()) {
    for (const v1::Container container : flags.containers) {
      const absl::StatusOr<v1::CompileResult> packed =
          PackResults(container, report.response, flags, endpoint);
      note(packed.ok() ? outputs.Write(path, *packed, Union(prerequisites))
                       : packed.status());
    }
  }
  prerequisites.resize(report.response.results_size());
  auto own = prerequisites.begin();
  for (v1::CompileResult& result : *report.response.mutable_results()) {
    note(outputs.Write(path, result, *own++));
    for (v1::Artifact& artifact : *result.mutable_artifacts()) {
      // clear_data would keep the memory while the report waits for its turn.
      std::string().swap(*artifact.mutable_data());
    }
  }
  return report;
}

FileReport CompileFile(const std::string& path, v1::CompileRequest request,
                       const CompileFlags& flags, const Endpoint& endpoint,
                       Outputs& outputs) {
  if (absl::Status read = ReadModule(path, *request.mutable_module());
      !read.ok()) {
    return Unreadable(request, "the file", read);
  }
  if (const std::optional<Language> language = flags.LanguageOf(path)) {
    std::vector<Paths> prerequisites;
    auto response = CompileSource(path, *language, request, flags, endpoint,
                                  outputs, prerequisites);
    return Conclude(path, flags, std::move(response), endpoint, outputs,
                    std::move(prerequisites));
  }
  // First, since the compile may never end.
  const absl::Status saved = outputs.SaveRequest(request);
  FileReport report =
      Conclude(path, flags, endpoint.Compile(request), endpoint, outputs);
  if (!saved.ok()) report.write_errors.push_back(saved);
  return report;
}

bool HasCrash(const v1::CompileResponse& response) {
  return std::ranges::any_of(response.results(), [](const auto& result) {
    return std::ranges::any_of(result.diagnostics(), [](const auto& each) {
      return each.code() == codes::kLlvmError.name ||
             each.code() == codes::kWorkerCrashed.name;
    });
  });
}

// Prints reports in the order of the inputs, whatever order they come in.
// Thread-safe.
class Reporter {
 public:
  // Unless the request `is_saved`, a crash brings the advice to save it.
  Reporter(const CompileFlags& flags, bool is_saved, Console& console)
      : flags_(flags), is_saved_(is_saved), console_(console) {
    ShowProgress();
  }

  void Add(size_t index, FileReport report) {
    MutexLock lock(mutex_);
    waiting_.emplace(index, std::move(report));
    while (auto next = waiting_.extract(printed_)) {
      Print(ModuleName(flags_.inputs[printed_++]), next.mapped());
    }
    ShowProgress();
  }

  ExitStatus exit_status() const {
    MutexLock lock(mutex_);
    return exit_status_;
  }

 private:
  void Print(const std::string& name, const FileReport& report)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (report.call.ok()) {
      console_.Report(FormatDiagnostics(name, report.response, console_.color(),
                                        flags_.LanguageOf(name).has_value()));
      if (!is_saved_ && HasCrash(report.response)) {
        console_.Report(
            "kiln: note: for a bug report, --save-request FILE writes all that "
            "`kiln replay FILE` needs to repeat this\n");
      }
      for (const v1::CompileResult& result : report.response.results()) {
        if (flags_.result.verbose) console_.Report(FormatFigures(name, result));
        Raise(ExitStatusOf(result.outcome()));
      }
    } else {
      Raise(console_.Fail(report.call));
    }
    for (const absl::Status& error : report.write_errors)
      Raise(console_.Fail(error));
    if (flags_.result.json) Raise(console_.Print(FormatJson(report.response)));
  }

  void Raise(ExitStatus status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    exit_status_ = std::max(exit_status_, status);
  }

  void ShowProgress() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const size_t each = flags_.request.architectures_size();
    const size_t done = (printed_ + waiting_.size()) * each;
    const size_t total = flags_.inputs.size() * each;
    console_.ShowProgress(
        total > 1 && done < total
            ? absl::StrCat("kiln: compiling [", done, "/", total, "]")
            : "");
  }

  const CompileFlags& flags_;
  const bool is_saved_;

  mutable Mutex mutex_;
  Console& console_ ABSL_GUARDED_BY(mutex_);
  std::map<size_t, FileReport> waiting_ ABSL_GUARDED_BY(mutex_);
  size_t printed_ ABSL_GUARDED_BY(mutex_) = 0;
  ExitStatus exit_status_ ABSL_GUARDED_BY(mutex_) = ExitStatus::kDone;
};

}  // namespace

std::string ModuleName(const std::string& path) {
  return path == "-" ? "<stdin>" : ValidUtf8(path);
}

ExitStatus ExitStatusOf(v1::Outcome outcome) {
  switch (outcome) {
    case v1::OUTCOME_SUCCEEDED:
      return ExitStatus::kDone;
    case v1::OUTCOME_INVALID_INPUT:
      return ExitStatus::kBadInput;
    case v1::OUTCOME_INVALID_OPTIONS:
      return ExitStatus::kBadUsage;
    default:
      return ExitStatus::kServiceFailed;
  }
}

ExitStatus Run(const CompileFlags& flags, const Endpoint& endpoint,
               Console& console) {
  const auto outputs = Outputs::Plan(flags);
  if (!outputs.ok()) return console.Fail(outputs.status());

  Reporter reporter(flags, !flags.saved_request.empty(), console);
  v1::CompileRequest request = flags.request;
  for (const std::string& path : flags.link_inputs) {
    if (LanguageOf(path)) {
      return console.Fail(absl::InvalidArgumentError(
          absl::StrCat("--link takes IR, and ", path,
                       " is source code: compile it first "
                       "with --emit bitcode --relocatable")));
    }
    if (absl::Status read = ReadModule(path, *request.add_link_modules());
        !read.ok()) {
      for (size_t i = 0; i < flags.inputs.size(); ++i) {
        reporter.Add(
            i, Unreadable(request, absl::StrCat(path, " (--link)"), read));
      }
      return reporter.exit_status();
    }
  }
  ParallelFor(flags.inputs.size(), endpoint.parallelism(), [&](size_t i) {
    reporter.Add(
        i, CompileFile(flags.inputs[i], request, flags, endpoint, **outputs));
  });
  return reporter.exit_status();
}

ExitStatus CompileSavedRequest(const CompileFlags& flags,
                               const Endpoint& endpoint, Console& console) {
  const auto outputs = Outputs::Plan(flags);
  if (!outputs.ok()) return console.Fail(outputs.status());
  Reporter reporter(flags, /*is_saved=*/true, console);
  reporter.Add(0,
               Conclude(flags.inputs[0], flags, endpoint.Compile(flags.request),
                        endpoint, **outputs));
  return reporter.exit_status();
}

}  // namespace kiln
