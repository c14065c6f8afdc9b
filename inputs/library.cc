#include "inputs/library.h"

#include <dlfcn.h>

#include <utility>

#include "core/identity.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"

namespace kiln {

LazyLibrary::LazyLibrary(std::filesystem::path path, std::string_view format)
    : path_(std::move(path)), format_(format) {
  const auto file = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(path_.string()));
  if (file)
    identity_ = llvm::toHex(llvm::object::getBuildID(file->getBinary()));
}

absl::StatusOr<void*> LazyLibrary::Load(const char* symbol) const {
  if (address_ != nullptr) return address_;
  const auto refuse = [&](std::string_view reason) {
    return absl::FailedPreconditionError(
        Format("the module is {0}, which this installation of Kiln cannot "
               "read: {1}/{2} {3}",
               format_, path_.parent_path().filename().string(),
               path_.filename().string(), reason));
  };
  if (identity_.empty()) return refuse("is missing or damaged");
  void* library = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library ? dlsym(library, symbol) : nullptr;
  if (address == nullptr)
    return refuse(Format("cannot be loaded: {0}", dlerror()));
  // Or results would be cached under another toolchain's fingerprint.
  if (IdentifyLoadedObject(address).value_or("") != identity_)
    return refuse("has changed since the worker started; restart the server");
  return address_ = address;
}

}  // namespace kiln
