#include "services/testing/variants.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/text_format.h"

namespace kiln {
namespace {

using ::google::protobuf::Descriptor;
using ::google::protobuf::FieldDescriptor;

// Changes to a message of `type`, by name, in protobuf's text form.
std::map<std::string, std::string> ChangesOf(const Descriptor& type) {
  std::map<std::string, std::string> changes;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    const std::string& name = field.name();
    if (field.message_type() == v1::IrModule::descriptor() ||
        field.message_type() == v1::Digest::descriptor()) {
      continue;
    }
    if (field.message_type() != nullptr) {
      for (const auto& [inner, text] : ChangesOf(*field.message_type())) {
        changes[absl::StrCat(name, ".", inner)] =
            absl::StrCat(name, " {", text, "}");
      }
    } else if (field.enum_type() != nullptr) {
      for (int value = 1; value < field.enum_type()->value_count(); ++value) {
        const std::string& word = field.enum_type()->value(value)->name();
        changes[absl::StrCat(name, "=", word)] = absl::StrCat(name, ": ", word);
      }
    } else if (field.cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      changes[name] = name + ": 'changed'";
    } else {
      changes[name] = name + ": 1";
      if (field.has_presence()) changes[name + "=0"] = name + ": 0";
    }
  }
  return changes;
}

}  // namespace

std::map<std::string, v1::CompileRequest> VariantsOf(
    const v1::CompileRequest& request) {
  std::map<std::string, v1::CompileRequest> variants;
  for (const auto& [name, text] : ChangesOf(*request.GetDescriptor())) {
    v1::CompileRequest& variant = variants[name] = request;
    if (!google::protobuf::TextFormat::MergeFromString(text, &variant))
      std::abort();
  }
  return variants;
}

}  // namespace kiln
