#include "services/cache/key.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "protos/defaults.h"
#include "services/base/chip.h"
#include "services/base/constants.h"
#include "services/base/modules.h"

namespace kiln {
namespace {

// With its length, so that no two lists of fields give the same text.
void Append(std::string& text, absl::string_view field) {
  absl::StrAppend(&text, field.size(), ":", field);
}

// The options for a target are in the field that has its name, and mean nothing
// to the others.
void ClearOtherTargets(v1::CompileOptions& options,
                       const v1::ListTargetsResponse& targets,
                       const v1::Target& own) {
  for (const v1::Target& other : targets.targets()) {
    const auto* field = options.GetDescriptor()->FindFieldByName(other.name());
    if (&other != &own && field != nullptr &&
        field->message_type() != nullptr) {
      options.GetReflection()->ClearField(&options, field);
    }
  }
}

}  // namespace

CacheKeys::CacheKeys(const v1::CompileRequest& request,
                     const worker::v1::Offer& offer,
                     std::vector<std::string> tenants)
    : offer_(offer),
      options_(OptionsOf(request)),
      outputs_(OutputsOf(request)),
      tenants_(std::move(tenants)) {
  for (const v1::Module* module : ModulesOf(request)) {
    // No digest starts as a word does.
    Append(modules_, module->has_source()
                         ? "source " + module->source().SerializeAsString()
                         : DigestOf(*module).SerializeAsString());
  }
}

KeyList CacheKeys::OfResult(absl::string_view architecture) const {
  return Of("result", modules_, architecture);
}

KeyList CacheKeys::OfPart(absl::string_view part,
                          absl::string_view architecture) const {
  return Of("part", BytesOf(HashOf(part)), architecture);
}

KeyList CacheKeys::OfContainer(const v1::PackRequest& pack) const {
  return Of("container", BytesOf(HashOf(pack.SerializeAsString())), "");
}

KeyList CacheKeys::Of(absl::string_view kind, absl::string_view inputs,
                      absl::string_view architecture) const {
  // The features of a target id may come in any order.
  std::vector<std::string> id = absl::StrSplit(
      absl::AsciiStrToLower(absl::StripAsciiWhitespace(architecture)), ':');
  std::sort(id.begin() + 1, id.end());
  v1::CompileOptions options = options_;
  absl::string_view fingerprint = offer_.listing().toolchain().fingerprint();
  if (const std::optional<Chip> chip = FindChip(offer_.listing(), id[0])) {
    ClearOtherTargets(options, offer_.listing(), chip->target);
    fingerprint = offer_.fingerprints().at(chip->target.name());
  }

  std::string text;
  Append(text, kVersion);
  Append(text, fingerprint);
  Append(text, kind);
  Append(text, inputs);
  Append(text, absl::StrJoin(id, ":"));
  Append(text, options.SerializeAsString());
  Append(text, absl::StrCat(outputs_));
  KeyList keys;
  for (const std::string& tenant : tenants_)
    keys.push_back(HashOf(text + tenant));
  return keys;
}

}  // namespace kiln
