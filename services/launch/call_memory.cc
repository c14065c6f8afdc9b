#include "services/launch/call_memory.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/constants.h"
#include "services/frontend/run_memory.h"

namespace kiln::launch {
namespace {

using local::v1::CallResult;

// How the variables start that a compiler may read.
constexpr const char* kVariables[] = {"PATH=",
                                      "LD_",
                                      "CPATH=",
                                      "C_INCLUDE_PATH=",
                                      "CPLUS_INCLUDE_PATH=",
                                      "GCC_",
                                      "COMPILER_PATH=",
                                      "DEPENDENCIES_OUTPUT=",
                                      "SUNPRO_",
                                      "LANG",
                                      "LC_",
                                      "SOURCE_DATE_EPOCH=",
                                      "NVCC_",
                                      "NVVM",
                                      "NV_NVVM",
                                      "LIBNVVM",
                                      "CUDA",
                                      "CICC",
                                      "PTXAS",
                                      "INCLUDES=",
                                      "SYSTEM_INCLUDES=",
                                      "HIP",
                                      "HCC_",
                                      "HSA_PATH=",
                                      "ROCM",
                                      "DEVICE_LIB_PATH=",
                                      "CCC_",
                                      "CC_PRINT_",
                                      "CLANG_",
                                      "LLVM_",
                                      "NIX_"};

bool Matters(const std::string& variable) {
  return !absl::StrContains(variable, "_VISIBLE_DEVICES=") &&
         std::ranges::any_of(kVariables, [&](const char* start) {
           return variable.starts_with(start);
         });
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

CallMemory::CallMemory(Store& store, const Call& call,
                       const std::string& folder, const Roots& roots)
    : store_(store), roots_(roots) {
  Words words = EnvironmentWith({});
  std::erase_if(words, std::not_fn(Matters));
  std::ranges::sort(words);
  words.insert(words.end(), {"", kVersion, folder, call.compiler});
  words.insert(words.end(), call.arguments.begin(), call.arguments.end());
  description_ = absl::StrJoin(words, absl::string_view("\0", 1));
}

std::string CallMemory::KeyFor(const Roots& roots) const {
  return (roots.empty() ? "call " : "portable call ") +
         roots.Hide(description_);
}

std::optional<CallResult> CallMemory::Recall() const {
  const Roots none;
  for (const Roots* roots : {&roots_, &none}) {
    const Store::Value value =
        RecallRun(store_, KeyFor(*roots), [&](Sightings& sightings) {
          Translate(*roots, &Roots::Show, sightings);
          return FileList(&store_).Adopt(sightings);
        });
    if (CallResult result; value != nullptr && result.ParseFromString(*value)) {
      Translate(*roots, &Roots::Show, result);
      return result;
    }
  }
  return std::nullopt;
}

void CallMemory::Remember(CallResult result, Sightings sightings,
                          bool is_portable) const {
  const Roots roots = is_portable ? roots_ : Roots();
  Translate(roots, &Roots::Hide, result);
  Translate(roots, &Roots::Hide, sightings);
  RememberRun(store_, KeyFor(roots), std::move(sightings),
              std::make_shared<const std::string>(result.SerializeAsString()));
}

}  // namespace kiln::launch
