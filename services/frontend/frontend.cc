#include "services/frontend/frontend.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "kiln/local/v1/memory.pb.h"
#include "services/base/text.h"
#include "services/frontend/child.h"
#include "services/frontend/installed.h"
#include "services/frontend/translation_memory.h"

namespace kiln {
namespace {

using local::v1::TranslateAnswer;

absl::StatusOr<TranslateAnswer> RunClang(const local::v1::TranslateOrder& order,
                                         const CallContext& context) {
  KILN_ASSIGN_OR_RETURN(
      const EndedChild child,
      RunChild({LibraryFolder() / "kiln-worker", "--translate"},
               {.input = order.SerializeAsString()}, context));
  if (TranslateAnswer answer; child.wait_status == 0 &&
                              answer.ParseFromString(child.output) &&
                              answer.has_translation())
    return answer;
  const std::string& log = child.errors;
  return absl::UnavailableError(absl::StrCat(
      "clang ", child.DescribeEnd(), " and made no IR of ",
      ValidUtf8(order.job().file()),
      log.empty() ? "" : ": " + ValidUtf8(log.substr(0, log.find('\n')))));
}

}  // namespace

absl::StatusOr<Translation> Translate(const worker::v1::FrontendJob& job,
                                      const CacheOptions& cache,
                                      const CallContext& context) {
  local::v1::TranslateOrder order;
  const std::unique_ptr<Store> store = MakeResultStore(cache);
  std::optional<TranslationMemory> memory;
  if (store != nullptr) {
    if (std::optional<Translation> known = memory.emplace(*store, job).Recall())
      return *std::move(known);
    order.set_store_folder(ResultFolder(cache));
    order.set_store_bytes(cache.disk_bytes);
  }
  *order.mutable_job() = job;
  KILN_ASSIGN_OR_RETURN(TranslateAnswer answer, RunClang(order, context));
  if (memory && answer.has_run() &&
      answer.translation().result().outcome() == v1::OUTCOME_SUCCEEDED) {
    memory->Remember(answer.translation(),
                     std::move(*answer.mutable_run()->mutable_sightings()));
  }
  return std::move(*answer.mutable_translation());
}

}  // namespace kiln
