#ifndef KILN_INPUTS_SOURCE_CLANG_FILES_H_
#define KILN_INPUTS_SOURCE_CLANG_FILES_H_

#include <string>
#include <string_view>

#include "inputs/source/site.h"
#include "inputs/source/tree.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace kiln::source {

// Without `./`. A precompiled header has its files' names so, and clang
// therefore gets them so in any case.
std::string CleanName(llvm::StringRef path);

// All that clang can see: the built-in files, a few more, and the site's.
class Files final : public llvm::vfs::FileSystem {
 public:
  // Both must outlive this.
  Files(const FrontendJob& job, Site& site) : job_(job), site_(site) {}

  // `content` must outlive this, and a NUL must follow it if it is text.
  void Add(llvm::StringRef path, std::string_view content,
           int64_t modified = 0);

  // For the driver, which would adapt its flags to the Linux distribution.
  void ForbidReading() { is_reading_forbidden_ = true; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& folder,
                                          std::error_code& error) override;
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    return job_.current_folder();
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine&) override {
    return std::make_error_code(std::errc::operation_not_supported);
  }
  // Names stay relative, so that checkouts can share a precompiled header.
  std::error_code makeAbsolute(llvm::SmallVectorImpl<char>&) const override {
    return {};
  }

 private:
  const std::string_view* FindOwn(const std::string& name) const;
  std::optional<Site::Entry> Look(const std::string& name) const;

  const FrontendJob& job_;
  Site& site_;
  Tree<std::string_view> added_;
  Tree<int64_t> modified_;
  bool is_reading_forbidden_ = false;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_FILES_H_
