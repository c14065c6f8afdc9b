#include "services/server/request_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "services/base/enum_names.h"
#include "services/base/io.h"
#include "services/base/mutex.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

constexpr size_t kMostBufferedBytes = 4 << 20;

// Names come from clients, so each stays one short string of printable text.
std::string Quoted(absl::string_view text) {
  constexpr size_t kLongest = 256;
  return absl::StrCat(
      "\"",
      absl::StrReplaceAll(Printable(text.substr(0, kLongest)),
                          {{"\\", "\\\\"}, {"\"", "\\\""}, {"\t", "\\t"}}),
      "\"");
}

void AppendResult(std::string* line, const v1::CompileResult& result) {
  absl::StrAppend(line, R"({"architecture":)", Quoted(result.architecture()),
                  R"(,"outcome":")", NameOf(result.outcome()), R"(","cache":")",
                  NameOf(result.cache_outcome()), "\"");
  if (!result.kernels().empty())
    absl::StrAppend(line, R"(,"kernel":)", Quoted(result.kernels(0).name()));
  const auto error = std::ranges::find(result.diagnostics(), v1::SEVERITY_ERROR,
                                       &v1::Diagnostic::severity);
  if (error != result.diagnostics().end())
    absl::StrAppend(line, R"(,"error":)", Quoted(error->code()));
  *line += '}';
}

std::string Format(const RequestRecord& record) {
  std::string line = absl::StrFormat(
      R"({"time":"%s","id":%s,"rpc":"%s","peer":%s,"tenant":%s,"code":"%s","seconds":%.6f)",
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                       absl::UTCTimeZone()),
      Quoted(record.id), record.rpc, Quoted(record.peer), Quoted(record.tenant),
      absl::StatusCodeToString(record.status.code()), record.time.count());
  if (!record.status.ok())
    absl::StrAppend(&line, R"(,"message":)", Quoted(record.status.message()));
  if (record.request != nullptr)
    absl::StrAppend(&line, R"(,"module":)",
                    Quoted(record.request->module().name()));
  if (record.response != nullptr) {
    absl::StrAppend(
        &line, R"(,"results":[)",
        absl::StrJoin(record.response->results(), ",", AppendResult), "]");
  }
  return line += "}\n";
}

UniqueFd OpenFile(const std::string& path) {
  return UniqueFd(path == "-"
                      ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(),
                             O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
}

}  // namespace

struct RequestLog::Buffer {
  void Drain() {
    MutexLock lock(mutex);
    while (!is_closed || !lines.empty()) {
      while (!is_closed && lines.empty()) changed.wait(mutex);
      // So that a busy server writes many lines at once.
      changed.wait_for(
          mutex, std::chrono::milliseconds(20),
          [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { return is_closed; });
      const std::string taken = std::exchange(lines, "");
      lock.Unlock();
      const bool is_written = WriteAll(file.get(), taken).ok();
      lock.Lock();
      if (!is_written) dropped += std::ranges::count(taken, '\n');
    }
    is_drained = true;
    changed.notify_all();
  }

  std::string path;
  UniqueFd file;
  Mutex mutex;
  std::condition_variable_any changed;
  std::string lines ABSL_GUARDED_BY(mutex);
  uint64_t dropped ABSL_GUARDED_BY(mutex) = 0;
  bool is_closed ABSL_GUARDED_BY(mutex) = false;
  bool is_drained ABSL_GUARDED_BY(mutex) = false;
};

absl::StatusOr<std::unique_ptr<RequestLog>> RequestLog::Open(
    const std::string& path) {
  auto buffer = std::make_shared<Buffer>();
  buffer->path = path;
  buffer->file = OpenFile(path);
  if (!buffer->file.valid() && path != "-") {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot open the log ", path, ": ", ErrnoText(errno)));
  }
  std::thread([buffer] { buffer->Drain(); }).detach();
  return std::unique_ptr<RequestLog>(new RequestLog(buffer));
}

RequestLog::~RequestLog() {
  MutexLock lock(buffer_->mutex);
  buffer_->is_closed = true;
  buffer_->changed.notify_all();
  buffer_->changed.wait_for(buffer_->mutex, std::chrono::seconds(1),
                            [&]()
                                ABSL_EXCLUSIVE_LOCKS_REQUIRED(buffer_->mutex) {
                                  return buffer_->is_drained;
                                });
}

void RequestLog::Write(const RequestRecord& record) {
  const std::string line = Format(record);
  MutexLock lock(buffer_->mutex);
  if (buffer_->lines.size() > kMostBufferedBytes) {
    ++buffer_->dropped;
    return;
  }
  if (buffer_->lines.empty()) buffer_->changed.notify_all();
  buffer_->lines += line;
}

void RequestLog::Reopen() {
  const UniqueFd fresh = OpenFile(buffer_->path);
  if (fresh.valid()) dup3(fresh.get(), buffer_->file.get(), O_CLOEXEC);
}

uint64_t RequestLog::dropped_lines() const {
  MutexLock lock(buffer_->mutex);
  return buffer_->dropped;
}

}  // namespace kiln
