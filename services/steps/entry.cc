#include "services/steps/entry.h"

#include "absl/strings/str_cat.h"

namespace kiln::launch {

CacheKey KeyOfStep(const v1::Step& step, absl::string_view tenant) {
  std::string text = "step 1 ";
  // With its length, so that no two lists of fields give the same text.
  const auto add = [&](char role, absl::string_view field) {
    absl::StrAppend(&text, std::string(1, role), field.size(), ":", field);
  };
  add('k', step.tool().kind());
  add('d', step.tool().digest());
  for (const std::string& argument : step.arguments()) add('a', argument);
  for (const v1::File& input : step.inputs()) {
    add('i', input.name());
    add('h', input.hash());
  }
  add('s', step.standard_input());
  for (const std::string& output : step.outputs()) add('o', output);
  add('t', tenant);
  return HashOf(text);
}

kiln::v1::CompileResult AsEntry(const v1::StepResult& result) {
  kiln::v1::CompileResult entry;
  entry.set_outcome(result.failure().empty()
                        ? kiln::v1::OUTCOME_SUCCEEDED
                        : kiln::v1::OUTCOME_COMPILER_FAILED);
  entry.set_cache_outcome(kiln::v1::CACHE_OUTCOME_MISS);
  entry.add_artifacts()->set_data(result.SerializeAsString());
  return entry;
}

absl::StatusOr<v1::StepResult> FromEntry(const kiln::v1::CompileResult& entry) {
  v1::StepResult result;
  if (entry.artifacts_size() != 1 ||
      !result.ParseFromString(entry.artifacts(0).data()))
    return absl::InternalError("the cache has no step's result under its key");
  return result;
}

}  // namespace kiln::launch
