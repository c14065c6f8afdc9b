#include "services/coordinator/validate.h"

#include <filesystem>
#include <set>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/unknown_field_set.h"
#include "services/base/digest.h"
#include "services/base/modules.h"

namespace kiln {
namespace {

using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;
using ::google::protobuf::Reflection;

constexpr char kUnknown[] = ", which this version of Kiln does not know";

// `index` is ignored unless the field is repeated.
absl::Status CheckValue(const Message& message, const FieldDescriptor* field,
                        int index) {
  const Reflection& reflection = *message.GetReflection();
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    return RefuseUnknownFields(
        field->is_repeated()
            ? reflection.GetRepeatedMessage(message, field, index)
            : reflection.GetMessage(message, field));
  }
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
    const int value =
        field->is_repeated()
            ? reflection.GetRepeatedEnumValue(message, field, index)
            : reflection.GetEnumValue(message, field);
    if (field->enum_type()->FindValueByNumber(value) == nullptr) {
      return absl::InvalidArgumentError(
          absl::StrCat(field->full_name(), " has the value ", value, kUnknown));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckDigest(const v1::Digest& digest) {
  if (digest.algorithm() == v1::DIGEST_ALGORITHM_SHA256 &&
      digest.hash().size() == sizeof(Sha256))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "a digest needs DIGEST_ALGORITHM_SHA256, and a hash of 32 bytes, not "
      "in hexadecimal");
}

absl::Status CheckSource(const v1::Source& source) {
  if (source.language() == v1::LANGUAGE_UNSPECIFIED)
    return absl::InvalidArgumentError("source.language is not set");
  if (source.language() == v1::LANGUAGE_OPENCL &&
      !source.name_expressions().empty()) {
    return absl::InvalidArgumentError(
        "OpenCL C has no name_expressions: its symbols are its names");
  }
  std::set<std::filesystem::path> names;
  for (const v1::Header& header : source.headers()) {
    // The message travels in a header, whose size gRPC limits.
    const auto refuse = [&](const char* reason) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the header '", absl::CHexEscape(header.name().substr(0, 200)), "' ",
          reason));
    };
    const auto name = std::filesystem::path(header.name()).lexically_normal();
    if (name.is_absolute() || !name.has_filename() || *name.begin() == ".." ||
        name == ".")
      return refuse(
          "needs a relative name of a file, which does not lead out by ..");
    if (!names.insert(name).second) return refuse("is given twice");
    KILN_RETURN_IF_ERROR(CheckDigest(header.digest()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RefuseUnknownFields(const Message& message) {
  const Reflection& reflection = *message.GetReflection();
  if (const auto& unknown = reflection.GetUnknownFields(message);
      !unknown.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat(message.GetTypeName(), " has field number ",
                     unknown.field(0).number(), kUnknown));
  }
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const int count =
        field->is_repeated() ? reflection.FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      KILN_RETURN_IF_ERROR(CheckValue(message, field, i));
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateRequest(const v1::CompileRequest& request) {
  // First, so that a newer kind of module is not reported as a missing one.
  KILN_RETURN_IF_ERROR(RefuseUnknownFields(request));
  if (request.module().content_case() == v1::Module::CONTENT_NOT_SET) {
    return absl::InvalidArgumentError(
        "the request has no module: set module.data, module.kiln_ir or "
        "module.source");
  }
  for (int i = 0; i < request.link_modules_size(); ++i) {
    if (request.link_modules(i).content_case() == v1::Module::CONTENT_NOT_SET) {
      return absl::InvalidArgumentError(
          absl::StrCat("link_modules[", i,
                       "] has no content: set its data, kiln_ir or source"));
    }
  }
  for (const v1::Module* module : ModulesOf(request)) {
    if (module->has_digest())
      KILN_RETURN_IF_ERROR(CheckDigest(module->digest()));
    if (module->has_source())
      KILN_RETURN_IF_ERROR(CheckSource(module->source()));
  }
  if (request.architectures().empty()) {
    return absl::InvalidArgumentError(
        "the request has no architecture: set architectures to some that "
        "ListTargets gives");
  }
  for (const int output : request.outputs()) {
    if (output == v1::ARTIFACT_KIND_UNSPECIFIED) {
      return absl::InvalidArgumentError(
          "outputs holds ARTIFACT_KIND_UNSPECIFIED: name a kind, or leave "
          "outputs empty");
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateRequest(const v1::PackRequest& request) {
  KILN_RETURN_IF_ERROR(RefuseUnknownFields(request));
  if (request.container() == v1::CONTAINER_UNSPECIFIED ||
      request.images().empty()) {
    return absl::InvalidArgumentError(
        "the request needs a container, and at least one image");
  }
  for (int i = 0; i < request.images_size(); ++i) {
    const v1::Image& image = request.images(i);
    if (image.architecture().empty() ||
        image.kind() == v1::ARTIFACT_KIND_UNSPECIFIED) {
      return absl::InvalidArgumentError(
          absl::StrCat("images[", i, "] needs an architecture and a kind"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFingerprint(absl::string_view required,
                              const v1::Toolchain& toolchain) {
  if (required.empty() || required == toolchain.fingerprint())
    return absl::OkStatus();
  // The message travels in a header, whose size gRPC limits.
  return absl::FailedPreconditionError(
      absl::StrCat("the toolchain's fingerprint is ", toolchain.fingerprint(),
                   ", but the request requires ", required.substr(0, 256)));
}

}  // namespace kiln
