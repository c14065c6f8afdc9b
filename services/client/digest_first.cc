#include "services/client/digest_first.h"

#include <algorithm>

#include "services/base/digest.h"
#include "services/base/modules.h"

namespace kiln {
namespace {

bool IsLarge(const v1::Module* module) {
  constexpr size_t kLeastBytes = 64 << 10;
  // The text of source code is always sent.
  return module->ByteSizeLong() - module->source().text().size() >= kLeastBytes;
}

void Abridge(const v1::Module& module, v1::Module& abridged) {
  if (!IsLarge(&module)) {
    abridged = module;
    return;
  }
  if (module.has_source()) {
    abridged = module;
    for (v1::Header& header : *abridged.mutable_source()->mutable_headers()) {
      if (header.has_digest()) continue;
      const v1::Digest digest =
          DigestOf(absl::MakeCordFromExternal(header.text(), [] {}));
      *header.mutable_digest() = digest;
    }
    return;
  }
  abridged.set_name(module.name());
  *abridged.mutable_digest() = DigestOf(module);
}

}  // namespace

std::optional<v1::CompileRequest> WithDigests(
    const v1::CompileRequest& request) {
  if (request.no_cache() || std::ranges::none_of(ModulesOf(request), IsLarge))
    return std::nullopt;
  // Field by field, since a copy of the whole would copy the modules.
  v1::CompileRequest abridged;
  Abridge(request.module(), *abridged.mutable_module());
  for (const v1::Module& module : request.link_modules())
    Abridge(module, *abridged.add_link_modules());
  *abridged.mutable_architectures() = request.architectures();
  if (request.has_options()) *abridged.mutable_options() = request.options();
  *abridged.mutable_outputs() = request.outputs();
  abridged.set_required_fingerprint(request.required_fingerprint());
  return abridged;
}

}  // namespace kiln
