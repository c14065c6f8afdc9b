#include "services/launch/call_memory.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/constants.h"
#include "services/frontend/run_memory.h"
#include "services/launch/compilers.h"

namespace kiln::launch {
namespace {

using local::v1::CallResult;

// How the variables start that a compiler may read.
constexpr char kOfCompilers[] =
    "PATH= LD_ CPATH= C_INCLUDE_PATH= CPLUS_INCLUDE_PATH= GCC_ COMPILER_PATH= "
    "DEPENDENCIES_OUTPUT= SUNPRO_ LANG LC_ SOURCE_DATE_EPOCH= NVCC_ NVVM "
    "NV_NVVM "
    "LIBNVVM CUDA CICC PTXAS INCLUDES= SYSTEM_INCLUDES= HIP HCC_ HSA_PATH= "
    "ROCM "
    "DEVICE_LIB_PATH= CCC_ CC_PRINT_ CLANG_ LLVM_";

// And those that not even a wrapper would.
constexpr char kOfCallers[] = "_= OLDPWD= SHLVL= MAKE MFLAGS= KILN_";

bool StartsWithAny(absl::string_view variable, absl::string_view starts) {
  for (const absl::string_view start : absl::StrSplit(starts, ' ')) {
    if (absl::StartsWith(variable, start)) return true;
  }
  return false;
}

std::string Variables(bool for_wrapper) {
  Words words = EnvironmentWith({});
  std::erase_if(words, [&](const std::string& variable) {
    return absl::StrContains(variable, "_VISIBLE_DEVICES=") ||
           (for_wrapper ? StartsWithAny(variable, kOfCallers)
                        : !StartsWithAny(variable, kOfCompilers));
  });
  std::ranges::sort(words);
  return absl::StrJoin(words, absl::string_view("\0", 1));
}

// With its files of flags, which may hold the paths of roots, and without the
// value of -o.
std::string Describe(const Call& call, const std::string& folder) {
  Words words = {kVersion, folder, call.compiler};
  words.insert(words.end(), call.arguments.begin(), call.arguments.end());
  const auto output = std::find(words.rbegin(), words.rend(), "-o");
  if (output != words.rend() && output != words.rbegin()) output[-1] = "";
  for (const std::string& file : FilesOfFlags(call)) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(file, ignored))
      words.push_back(FileList().Read(file).value_or(""));
  }
  return absl::StrJoin(words, absl::string_view("\0", 1));
}

using Translation = std::string (Roots::*)(std::string) const;

void Translate(const Roots& roots, Translation translate, CallResult& result) {
  const auto apply = [&](std::string* text) {
    *text = (roots.*translate)(std::move(*text));
  };
  apply(result.mutable_standard_output());
  apply(result.mutable_standard_error());
  for (local::v1::Delivery& file : *result.mutable_files()) {
    apply(file.mutable_path());
    if (file.lists_paths()) apply(file.mutable_content());
  }
}

void Translate(const Roots& roots, Translation translate,
               Sightings& sightings) {
  for (local::v1::Sighting& sighting : sightings)
    sighting.set_path((roots.*translate)(sighting.path()));
}

}  // namespace

CallMemory::CallMemory(Store& store, const Call& call, std::string folder,
                       const Roots& roots)
    : store_(store),
      call_(call),
      folder_(std::move(folder)),
      roots_(roots),
      description_(Describe(call, folder_)) {}

std::string CallMemory::KeyFor(const Roots& roots, bool for_wrapper,
                               bool for_output) const {
  return absl::StrCat(
      "call ", roots.empty(), for_wrapper, for_output, " ",
      roots.Hide(description_), "\n", roots.Hide(Variables(for_wrapper)), "\n",
      for_output ? roots.Hide(ValueOf(call_.arguments, "-o")) : "");
}

CacheKey CallMemory::LeaseKey() const {
  return HashOf(KeyFor({}, false, false));
}

std::optional<CallResult> CallMemory::Recall() const {
  const Roots none;
  for (const bool for_wrapper : {false, true}) {
    for (const Roots* roots : {&roots_, &none}) {
      for (const bool for_output : {false, true}) {
        if (auto result =
                Recall(KeyFor(*roots, for_wrapper, for_output), *roots))
          return result;
      }
    }
  }
  return std::nullopt;
}

std::optional<CallResult> CallMemory::Recall(const std::string& key,
                                             const Roots& roots) const {
  const Store::Value value = RecallRun(store_, key, [&](Sightings& sightings) {
    Translate(roots, &Roots::Show, sightings);
    return FileList(&store_).Adopt(sightings);
  });
  CallResult result;
  if (value == nullptr || !result.ParseFromString(*value)) return std::nullopt;
  Translate(roots, &Roots::Show, result);
  for (local::v1::Delivery& file : *result.mutable_files()) {
    if (file.path().empty()) file.set_path(ValueOf(call_.arguments, "-o"));
  }
  return result;
}

void CallMemory::Remember(Built built, Watch& watch) const {
  // A compiler may look whether its results are there, to no effect.
  for (const local::v1::Delivery& file : built.result.files())
    watch.Forget(file.path());
  for (const std::string& file : FilesOfFlags(call_)) watch.Forget(file);
  std::optional<Sightings> sightings = watch.Export();
  if (!sightings || built.tells_time ||
      Describe(call_, folder_) != description_)
    return;
  const bool is_script = CompilerAt(call_.compiler) != Compiler::kHipcc &&
                         std::ifstream(call_.compiler).get() == '#';
  const Roots roots = built.tie == nullptr ? roots_ : Roots();
  // A JIT chooses a new name each time. A dependency file would hold it.
  local::v1::Delivery& made = *built.result.mutable_files()->rbegin();
  const bool for_output = built.names_result || built.result.files_size() > 1 ||
                          made.path() != ValueOf(call_.arguments, "-o");
  if (!for_output) made.clear_path();
  Translate(roots, &Roots::Hide, built.result);
  Translate(roots, &Roots::Hide, *sightings);
  RememberRun(
      store_, KeyFor(roots, built.runs_wrapper || is_script, for_output),
      *std::move(sightings),
      std::make_shared<const std::string>(built.result.SerializeAsString()));
}

}  // namespace kiln::launch
