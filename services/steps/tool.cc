#include "services/steps/tool.h"

#include <unistd.h>

#include <filesystem>
#include <memory>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"
#include "kiln/local/v1/launch.pb.h"
#include "re2/re2.h"
#include "services/base/environment.h"
#include "services/frontend/libraries.h"
#include "services/frontend/run_memory.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;
using local::v1::KnownTool;

// A link to one under another name, or this very program.
bool IsLauncher(const fs::path& path) {
  std::error_code ignored;
  const fs::path name = fs::canonical(path, ignored).filename();
  return fs::equivalent(path, "/proc/self/exe", ignored) ||
         (name != path.filename() &&
          (name == "kiln-launch" || name == "ccache" || name == "sccache"));
}

// gcc's compiler proper and its assembler.
absl::StatusOr<Words> HelpersOfHost(const std::string& program, Watch& watch) {
  static const LazyRE2 kCompiler = {R"((.*-)?(gcc|g\+\+|cc|c\+\+)(-[0-9.]+)?)"};
  std::error_code ignored;
  const std::string name = fs::canonical(program, ignored).filename();
  if (!RE2::FullMatch(name, *kCompiler))
    return absl::InvalidArgumentError(program + " is not gcc");
  Words helpers;
  for (const char* helper : {"cc1plus", "as"}) {
    KILN_ASSIGN_OR_RETURN(
        const EndedChild asked,
        RunChild({program, absl::StrCat("-print-prog-name=", helper)},
                 {.observer = &watch}, {}));
    const std::string path =
        FindProgram(std::string(absl::StripAsciiWhitespace(asked.output)),
                    Environment("PATH"), &watch);
    if (path.empty())
      return absl::InvalidArgumentError(
          absl::StrCat(program, " has no ", helper));
    helpers.push_back(fs::absolute(path, ignored));
  }
  return helpers;
}

absl::StatusOr<KnownTool> Examine(const std::string& kind,
                                  const std::string& program, Watch& watch) {
  Words programs = {program};
  if (kind == "host") {
    KILN_ASSIGN_OR_RETURN(programs, HelpersOfHost(program, watch));
    programs.insert(programs.begin(), program);
  }
  std::string hashes;
  for (const std::string& each : programs) {
    KILN_ASSIGN_OR_RETURN(const Words files, FilesToRun(each, &watch));
    for (const std::string& file : files) {
      if (file != each && !IsPartOfACompiler(file)) continue;
      const std::string hash = watch.Hash(file);
      if (hash.empty())
        return absl::InvalidArgumentError("cannot read " + file);
      hashes += hash;
    }
  }
  // gcc takes more flags from this file, if there is one.
  if (programs.size() > 1)
    hashes += watch.Hash(fs::path(programs[1]).replace_filename("specs"));
  KnownTool known;
  known.set_digest(std::string(BytesOf(HashOf(hashes))));
  known.mutable_programs()->Assign(programs.begin(), programs.end());
  return known;
}

}  // namespace

bool IsPartOfACompiler(const std::string& library) {
  static const LazyRE2 kName = {
      "lib(LLVM|clang|lld|nvvm|bfd|opcodes|mpfr|mpc|gmp|isl).*"};
  return RE2::FullMatch(fs::path(library).filename().native(), *kName);
}

absl::StatusOr<Tool> IdentifyTool(const std::string& kind,
                                  const std::string& program, Store* memory,
                                  Watch& watch) {
  std::error_code ignored;
  const std::string path = fs::absolute(program, ignored);
  const std::string key =
      absl::StrCat("tool ", kind, "\n", path, "\n", Environment("PATH"), "\n",
                   Environment("LD_LIBRARY_PATH"));
  const Store::Value kept =
      memory == nullptr ? nullptr : RecallRun(*memory, key, [&](Sightings& s) {
        return watch.Adopt(s);
      });
  KnownTool known;
  if (kept == nullptr || !known.ParseFromString(*kept)) {
    Watch own(memory, "");
    KILN_ASSIGN_OR_RETURN(known, Examine(kind, path, own));
    const std::optional<Sightings> sightings = own.Export();
    if (!sightings || !watch.Adopt(*sightings)) {
      watch.LoseTrack();
    } else if (memory != nullptr) {
      RememberRun(
          *memory, key, *sightings,
          std::make_shared<const std::string>(known.SerializeAsString()));
    }
  }
  Tool tool = {.programs = {known.programs().begin(), known.programs().end()}};
  tool.id.set_kind(kind);
  tool.id.set_digest(known.digest());
  return tool;
}

std::string FindProgram(const std::string& name, absl::string_view search_path,
                        LookupObserver* observer) {
  if (absl::StrContains(name, '/') && !IsLauncher(name)) return name;
  for (const absl::string_view folder : absl::StrSplit(search_path, ':')) {
    std::string path = fs::path(std::string(folder.empty() ? "." : folder)) /
                       fs::path(name).filename();
    if (observer != nullptr) observer->Note(path, Lookup::kLook);
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0 &&
        !IsLauncher(path))
      return path;
  }
  return "";
}

}  // namespace kiln::launch
