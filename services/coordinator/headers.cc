#include "services/coordinator/headers.h"

#include <memory>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/base/modules.h"
#include "services/base/wire.h"

namespace kiln {
namespace {

CacheKey KeyOf(const v1::Digest& digest, absl::string_view owner) {
  return HashOf(absl::StrCat(digest.hash(), owner));
}

void Supply(const v1::Digest& digest, const absl::Cord& text,
            HeldRequest& request) {
  using worker::v1::HeaderText;
  absl::Cord header;
  AppendField(HeaderText::kHashFieldNumber, CordOf(digest.hash()), header);
  AppendField(HeaderText::kTextFieldNumber, text, header);
  AppendField(worker::v1::Order::kHeadersFieldNumber, header, request.modules);
}

}  // namespace

void KeepHeaders(const HeldRequest& request, absl::string_view owner,
                 Store& store) {
  for (const auto& [digest, text] : request.headers) {
    if (const CacheKey key = KeyOf(digest, owner); store.Get(key) == nullptr)
      store.Put(key, std::make_shared<const std::string>(text));
  }
}

HeldRequest SupplyHeaders(HeldRequest request, absl::string_view owner,
                          Store& store) {
  absl::flat_hash_set<std::string> supplied;
  for (const auto& [digest, text] : request.headers) {
    if (supplied.insert(digest.hash()).second) Supply(digest, text, request);
  }
  for (const v1::Module* module : ModulesOf(request.head)) {
    for (const v1::Header& header : module->source().headers()) {
      const v1::Digest& digest = header.digest();
      if (!supplied.insert(digest.hash()).second) continue;
      if (const Store::Value text = store.Get(KeyOf(digest, owner))) {
        Supply(digest, absl::MakeCordFromExternal(*text, [text] {}), request);
        request.size_bytes += text->size();
      } else {
        request.missing.push_back(digest);
      }
    }
  }
  return request;
}

}  // namespace kiln
