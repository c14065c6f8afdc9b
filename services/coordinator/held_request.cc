#include "services/coordinator/held_request.h"

#include <string>

#include "core/status_macros.h"
#include "kiln/worker/v1/worker.pb.h"
#include "protos/defaults.h"
#include "services/base/digest.h"
#include "services/base/wire.h"
#include "services/coordinator/module_names.h"

namespace kiln {
namespace {

using worker::v1::PackedModule;

// As protobuf reads a oneof: the last counts, and a message's parts merge.
WireField ChosenOf(const std::vector<WireField>& fields, int number_of_bytes) {
  WireField chosen = {};
  for (const WireField& field : fields) {
    if (field.number != chosen.number || field.number == number_of_bytes)
      chosen = {field.number};
    chosen.bytes.Append(field.bytes);
  }
  return chosen;
}

absl::Status HoldHeader(const absl::Cord& bytes, v1::Header& header,
                        HeldRequest& request) {
  constexpr int kText = v1::Header::kTextFieldNumber;
  constexpr int kDigest = v1::Header::kDigestFieldNumber;
  KILN_ASSIGN_OR_RETURN(const std::vector<WireField> fields,
                        TakeFields(bytes, {kText, kDigest}, header));
  const WireField content = ChosenOf(fields, kText);
  if (content.number == kDigest)
    return TakeFields(content.bytes, {}, *header.mutable_digest()).status();
  *header.mutable_digest() = DigestOf(content.bytes);
  request.headers.push_back({header.digest(), content.bytes});
  return absl::OkStatus();
}

// Returns what a worker gets, which has the text but no header's.
absl::StatusOr<absl::Cord> HoldSource(const absl::Cord& bytes,
                                      v1::Source& source,
                                      HeldRequest& request) {
  constexpr int kText = v1::Source::kTextFieldNumber;
  KILN_ASSIGN_OR_RETURN(
      const std::vector<WireField> fields,
      TakeFields(bytes, {kText, v1::Source::kHeadersFieldNumber}, source));
  absl::Cord text;
  for (const WireField& field : fields) {
    if (field.number == kText) {
      text = field.bytes;
    } else {
      KILN_RETURN_IF_ERROR(
          HoldHeader(field.bytes, *source.add_headers(), request));
    }
  }
  // Parsed, an empty header takes a hundred times its two bytes.
  constexpr uint64_t kBytesOfHeader = 512;
  constexpr uint64_t kMostHeaders = 16384;
  request.size_bytes += source.headers_size() * kBytesOfHeader;
  if (request.size_bytes > kMostHeaders * kBytesOfHeader)
    return absl::InvalidArgumentError(
        "the request has more than 16,384 headers");
  absl::Cord packed = CordOf(source.SerializeAsString());
  AppendField(kText, text, packed);
  source.set_text(DigestOf(text).hash());
  AddDefaultsOf(source.language(), request.head);
  return packed;
}

absl::Status Hold(const absl::Cord& bytes, size_t index, v1::Module& module,
                  HeldRequest& request) {
  constexpr int kData = v1::Module::kDataFieldNumber;
  constexpr int kIr = v1::Module::kKilnIrFieldNumber;
  constexpr int kDigest = v1::Module::kDigestFieldNumber;
  constexpr int kSource = v1::Module::kSourceFieldNumber;
  KILN_ASSIGN_OR_RETURN(
      const std::vector<WireField> fields,
      TakeFields(bytes, {kData, kIr, kDigest, kSource}, module));
  if (fields.empty()) return absl::OkStatus();
  const WireField content = ChosenOf(fields, kData);
  if (content.number == kDigest) {
    KILN_RETURN_IF_ERROR(
        TakeFields(content.bytes, {}, *module.mutable_digest()).status());
    request.missing.push_back(module.digest());
    return absl::OkStatus();
  }
  absl::Cord packed;
  AppendField(PackedModule::kNameFieldNumber, CordOf(StandIn(index)), packed);
  if (content.number == kSource) {
    KILN_ASSIGN_OR_RETURN(
        const absl::Cord source,
        HoldSource(content.bytes, *module.mutable_source(), request));
    AppendField(PackedModule::kSourceFieldNumber, source, packed);
  } else {
    *module.mutable_digest() = DigestOf(content.bytes);
    AppendField(content.number == kIr ? PackedModule::kKilnIrFieldNumber
                                      : PackedModule::kDataFieldNumber,
                content.bytes, packed);
  }
  AppendField(worker::v1::Order::kModulesFieldNumber, packed, request.modules);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<HeldRequest> HeldRequest::Parse(const absl::Cord& bytes) {
  constexpr int kMain = v1::CompileRequest::kModuleFieldNumber;
  HeldRequest request;
  KILN_ASSIGN_OR_RETURN(
      const std::vector<WireField> fields,
      TakeFields(bytes, {kMain, v1::CompileRequest::kLinkModulesFieldNumber},
                 request.head));
  absl::Cord main;
  for (const WireField& field : fields) {
    if (field.number == kMain) main.Append(field.bytes);
  }
  KILN_RETURN_IF_ERROR(Hold(main, 0, *request.head.mutable_module(), request));
  for (const WireField& field : fields) {
    if (field.number == kMain) continue;
    v1::Module& module = *request.head.add_link_modules();
    KILN_RETURN_IF_ERROR(
        Hold(field.bytes, request.head.link_modules_size(), module, request));
  }
  request.size_bytes += bytes.size();
  return request;
}

}  // namespace kiln
