#include "services/base/secrets.h"

#include <fcntl.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/status_macros.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

// Null if `pem` has none. An encrypted key fails, and asks for no password.
template <typename T>
std::shared_ptr<T> ParsePem(const std::string& pem,
                            T* (*read)(BIO*, T**, pem_password_cb*, void*),
                            void (*free)(T*)) {
  const std::shared_ptr<BIO> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  return {read(
              text.get(), nullptr, [](char*, int, int, void*) { return -1; },
              nullptr),
          free};
}

}  // namespace

absl::StatusOr<std::string> ReadSettingsFile(const std::string& path) {
  constexpr size_t kMostBytes = 16 << 20;
  const auto refuse = [&](absl::string_view why) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", path, ": ", why));
  };
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return refuse(ErrnoText(errno));
  std::string text;
  for (char block[4096]; text.size() <= kMostBytes;) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(read(file.get(), block, sizeof block));
    if (size < 0) return refuse(ErrnoText(errno));
    if (size > 0) {
      text.append(block, size);
    } else if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
      return refuse("it is in UTF-16; save it as UTF-8");
    } else {
      if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
      return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
    }
  }
  return refuse("it is too large");
}

absl::StatusOr<std::string> ReadCertificates(const std::string& path) {
  KILN_ASSIGN_OR_RETURN(std::string pem, ReadSettingsFile(path));
  if (ParsePem(pem, PEM_read_bio_X509, X509_free) != nullptr) return pem;
  return absl::InvalidArgumentError(
      absl::StrCat(path, " holds no certificate in PEM"));
}

absl::StatusOr<Identity> ReadIdentity(const std::string& certificate_path,
                                      const std::string& key_path) {
  if (certificate_path.empty() || key_path.empty()) {
    return absl::InvalidArgumentError(
        "--tls-cert and --tls-key need each other");
  }
  KILN_ASSIGN_OR_RETURN(const std::string certificates,
                        ReadCertificates(certificate_path));
  KILN_ASSIGN_OR_RETURN(const std::string pem, ReadSettingsFile(key_path));
  const std::shared_ptr<EVP_PKEY> key =
      ParsePem(pem, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr) {
    return absl::InvalidArgumentError(absl::StrCat(
        key_path, " holds no private key in PEM without a password"));
  }
  const std::shared_ptr<X509> certificate =
      ParsePem(certificates, PEM_read_bio_X509, X509_free);
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0)
    return absl::InvalidArgumentError(certificate_path + " has expired");
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(key_path, " is not the key of ", certificate_path));
  }
  return Identity{certificates, pem};
}

bool IsToken(absl::string_view word) {
  return !word.empty() && std::ranges::all_of(word, absl::ascii_isgraph);
}

}  // namespace kiln
