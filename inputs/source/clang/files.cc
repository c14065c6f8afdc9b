#include "inputs/source/clang/files.h"

#include <utility>
#include <vector>

#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/built_in.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace kiln::source {
namespace {

namespace vfs = llvm::vfs;
using llvm::sys::fs::file_type;

// It is read only if clang needs more than to know that it is there.
class OpenFile final : public vfs::File {
 public:
  OpenFile(vfs::Status status, const std::string_view* own, Site& site)
      : status_(std::move(status)), own_(own), site_(site) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(
      const llvm::Twine& name, int64_t, bool, bool) override {
    if (own_ != nullptr) {
      return llvm::MemoryBuffer::getMemBuffer(*own_, name.str(),
                                              /*RequiresNullTerminator=*/false);
    }
    const std::optional<std::string> content =
        site_.Read(status_.getName().str());
    if (!content) return std::make_error_code(std::errc::permission_denied);
    return llvm::MemoryBuffer::getMemBufferCopy(*content, name);
  }

  std::error_code close() override { return {}; }

 private:
  const vfs::Status status_;
  const std::string_view* const own_;
  Site& site_;
};

class Listing final : public vfs::detail::DirIterImpl {
 public:
  Listing(std::string folder, std::vector<std::string> names)
      : folder_(std::move(folder)), names_(std::move(names)) {
    Advance();
  }

  std::error_code increment() override {
    Advance();
    return {};
  }

 private:
  void Advance() {
    CurrentEntry = next_ == names_.size()
                       ? vfs::directory_entry()
                       : vfs::directory_entry(folder_ + "/" + names_[next_++],
                                              file_type::type_unknown);
  }

  const std::string folder_;
  const std::vector<std::string> names_;
  size_t next_ = 0;
};

}  // namespace

std::string CleanName(llvm::StringRef path) {
  llvm::SmallString<256> name(path);
  llvm::sys::path::remove_dots(name);
  return name.empty() ? "." : std::string(name);
}

void Files::Add(llvm::StringRef path, std::string_view content,
                int64_t modified) {
  added_[CleanName(path)] = content;
  modified_[CleanName(path)] = modified;
}

llvm::ErrorOr<vfs::Status> Files::status(const llvm::Twine& path) {
  const std::string name = CleanName(path.str());
  const std::optional<Site::Entry> entry = Look(name);
  if (!entry) return std::make_error_code(std::errc::no_such_file_or_directory);
  vfs::Status status(
      name, {entry->identity.first, entry->identity.second},
      llvm::sys::toTimePoint(entry->modified), 0, 0, entry->size,
      entry->is_folder ? file_type::directory_file : file_type::regular_file,
      llvm::sys::fs::all_read);
  status.ExposesExternalVFSPath = true;
  return status;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> Files::openFileForRead(
    const llvm::Twine& path) {
  if (is_reading_forbidden_)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  const llvm::ErrorOr<vfs::Status> found = status(path);
  if (!found) return found.getError();
  return std::make_unique<OpenFile>(*found, FindOwn(found->getName().str()),
                                    site_);
}

vfs::directory_iterator Files::dir_begin(const llvm::Twine& folder,
                                         std::error_code& error) {
  error = status(folder).getError();
  if (error) return {};
  return {std::make_shared<Listing>(folder.str(),
                                    site_.List(CleanName(folder.str())))};
}

const std::string_view* Files::FindOwn(const std::string& name) const {
  for (const Tree<std::string_view>* tree : {&added_, &BuiltInFiles()}) {
    if (const auto file = tree->find(name); file != tree->end())
      return &file->second;
  }
  return nullptr;
}

std::optional<Site::Entry> Files::Look(const std::string& name) const {
  Site::Entry entry = {.identity = {~uint64_t{0}, llvm::xxh3_64bits(name)}};
  if (const std::string_view* content = FindOwn(name)) {
    entry.size = content->size();
    if (modified_.contains(name)) entry.modified = modified_.at(name);
    return entry;
  }
  if (!name.starts_with(kBuiltIn)) return site_.Look(name);
  entry.is_folder = true;
  return BuiltInFiles().HasFolder(name) ? std::optional(entry) : std::nullopt;
}

}  // namespace kiln::source
