#include "services/launch/plan.h"

#include <wordexp.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"

namespace kiln::launch {

absl::Status NoCompile(absl::string_view why) {
  return absl::NotFoundError(why);
}

absl::Status UnknownFlag(absl::string_view flag) {
  return absl::InvalidArgumentError(
      absl::StrCat("Kiln does not take '", flag, "'"));
}

absl::Status UnknownPlan(absl::string_view line) {
  return absl::UnimplementedError(absl::StrCat("the plan has '", line, "'"));
}

absl::StatusOr<Words> SplitCommand(const std::string& line) {
  static const LazyRE2 kExpansion = {R"((^|[^\\])(\\\\)*[$`])", RE2::Latin1};
  wordexp_t split = {};
  if (RE2::PartialMatch(line, *kExpansion) ||
      wordexp(line.c_str(), &split, WRDE_NOCMD) != 0)
    return UnknownPlan(line);
  Words words(split.we_wordv, split.we_wordv + split.we_wordc);
  wordfree(&split);
  if (words.empty()) return UnknownPlan(line);
  return words;
}

std::string ValueOf(const Words& words, absl::string_view flag) {
  const auto found = std::find(words.rbegin(), words.rend(), flag);
  return found == words.rend() || found == words.rbegin() ? "" : found[-1];
}

Words Without(const Words& words, const char* alone, const char* with_value) {
  const RE2 single(alone, RE2::Latin1), pair(with_value, RE2::Latin1);
  Words rest;
  for (size_t i = 0; i < words.size(); ++i) {
    if (RE2::FullMatch(words[i], pair)) {
      ++i;
    } else if (!RE2::FullMatch(words[i], single)) {
      rest.push_back(words[i]);
    }
  }
  return rest;
}

bool HasWord(const Words& words, const char* pattern) {
  const RE2 expression(pattern, RE2::Latin1);
  return std::ranges::any_of(words, [&](const std::string& word) {
    return RE2::FullMatch(word, expression);
  });
}

std::string Namer::NewName(absl::string_view like) {
  const absl::string_view ending = like.substr(like.rfind('.') + 1);
  const bool is_plain =
      !ending.empty() && ending.size() < 10 &&
      std::ranges::all_of(
          ending, [](char c) { return absl::ascii_islower(c) || c == '_'; });
  return absl::StrCat("tmp", ++count_, ".", is_plain ? ending : "out");
}

const std::string& Namer::NameOf(const std::string& path) {
  std::string& name = names_[path];
  if (name.empty()) name = NewName(path);
  return name;
}

Step Namer::StepOf(Words command) {
  Step step;
  for (std::string& word : command) {
    const size_t start = word.find(prefix_);
    if (start == std::string::npos) continue;
    // As in "--image=file=PATH,arch=sm_90".
    const size_t size =
        (start == 0 ? word.size() : word.find(',', start)) - start;
    const std::string& name = NameOf(word.substr(start, size));
    word.replace(start, size, PathOf(name));
    Words& role =
        std::ranges::count(made_, name) > 0 ? step.inputs : step.outputs;
    if (std::ranges::count(role, name) == 0) role.push_back(name);
  }
  made_.insert(made_.end(), step.outputs.begin(), step.outputs.end());
  step.command = std::move(command);
  return step;
}

absl::Status Namer::TakeResult(const Words& flags, Step& step, Plan& plan) {
  Words& words = step.command;
  for (size_t i = 1; i < words.size(); ++i) {
    for (const std::string& flag : flags) {
      const bool is_joined = flag.ends_with('=');
      if (is_joined ? !words[i].starts_with(flag) : words[i - 1] != flag)
        continue;
      const std::string start = is_joined ? flag : "";
      const std::string path = words[i].substr(start.size());
      if (path.starts_with(prefix_)) continue;
      if (path == "-") return NoCompile("it writes to standard output");
      if (!plan.result.first.empty())
        return NoCompile("it has several results");
      // A caller's name for it must not reach any key.
      plan.result = {NewName(".out"), path};
      words[i] = start + PathOf(plan.result.first);
      step.outputs.push_back(plan.result.first);
    }
  }
  return absl::OkStatus();
}

Job Namer::JobOf(const std::string& kind, const Step& step) const {
  Job job = {.kind = kind, .inputs = step.inputs};
  for (size_t i = 1; i < step.command.size(); ++i) {
    job.arguments.push_back(
        absl::StrReplaceAll(step.command[i], {{prefix_, ""}}));
  }
  return job;
}

}  // namespace kiln::launch
