#include "services/coordinator/held_request.h"

#include <string>

#include "core/status_macros.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/base/digest.h"
#include "services/base/wire.h"
#include "services/coordinator/module_names.h"

namespace kiln {
namespace {

using worker::v1::PackedModule;

absl::Status Hold(const absl::Cord& bytes, size_t index, v1::Module& module,
                  HeldRequest& request) {
  constexpr int kIr = v1::Module::kKilnIrFieldNumber;
  constexpr int kDigest = v1::Module::kDigestFieldNumber;
  KILN_ASSIGN_OR_RETURN(
      const std::vector<WireField> fields,
      TakeFields(bytes, {v1::Module::kDataFieldNumber, kIr, kDigest}, module));
  if (fields.empty()) return absl::OkStatus();
  // As protobuf reads a oneof: the last counts, and a message's parts merge.
  WireField content = {};
  for (const WireField& field : fields) {
    if (field.number != content.number ||
        field.number == v1::Module::kDataFieldNumber)
      content = {field.number};
    content.bytes.Append(field.bytes);
  }
  if (content.number == kDigest) {
    KILN_RETURN_IF_ERROR(
        TakeFields(content.bytes, {}, *module.mutable_digest()).status());
    request.missing.push_back(module.digest());
    return absl::OkStatus();
  }
  *module.mutable_digest() = DigestOf(content.bytes);
  absl::Cord packed;
  AppendField(PackedModule::kNameFieldNumber, CordOf(StandIn(index)), packed);
  AppendField(content.number == kIr ? PackedModule::kKilnIrFieldNumber
                                    : PackedModule::kDataFieldNumber,
              content.bytes, packed);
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
  request.size_bytes = bytes.size();
  return request;
}

}  // namespace kiln
