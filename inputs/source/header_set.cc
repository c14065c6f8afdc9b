#include "inputs/source/header_set.h"

#include <system_error>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MemoryBuffer.h"

namespace kiln::source {
namespace {

namespace fs = std::filesystem;

constexpr char kSystem[] = "/usr/include";

// ISO C's, and what they, the C++ library and the SDKs include of glibc's.
constexpr char kLibraryHeaders[] =
    "alloca assert complex ctype dlfcn endian errno fcntl features "
    "features-time64 fenv inttypes libintl limits locale malloc math memory "
    "pthread sched semaphore setjmp signal stdc-predef stdint stdio stdlib "
    "string strings syscall time uchar unistd wchar wctype";
constexpr char kLibraryFolders[] = "asm asm-generic bits c++ gnu linux sys";

std::string HashOf(llvm::StringRef content) {
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(content)));
}

std::optional<std::string> ContentOf(const fs::path& path) {
  const auto file = llvm::MemoryBuffer::getFile(
      path.string(), /*IsText=*/false, /*RequiresNullTerminator=*/false,
      /*IsVolatile=*/true);
  return file ? std::optional((*file)->getBuffer().str()) : std::nullopt;
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; each != end;
       each.increment(error))
    entries.push_back(each->path());
  return entries;
}

}  // namespace

HeaderSet HeaderSet::OfSdk(const fs::path& folder) {
  HeaderSet set;
  std::error_code ignored;
  set.folder_ = fs::equivalent(folder, kSystem, ignored) ? kSystem : "/<sdk>";
  set.Add(folder, set.folder_);
  return set;
}

HeaderSet HeaderSet::OfLibraries() {
  HeaderSet set;
  set.folder_ = kSystem;
  const auto add = [&](const fs::path& path) { set.Add(path, path); };
  const fs::path system = kSystem;
  for (const llvm::StringRef name : llvm::split(kLibraryHeaders, ' '))
    add(system / (name + ".h").str());
  for (const llvm::StringRef name : llvm::split(kLibraryFolders, ' ')) {
    add(system / name.str());
    add(system / "x86_64-linux-gnu" / name.str());
  }
  // By these clang tells which version of the C++ library to use.
  for (const fs::path& triple : EntriesOf("/usr/lib/gcc")) {
    for (const fs::path& version : EntriesOf(triple)) {
      if (std::error_code ignored; fs::exists(version / "crtbegin.o", ignored))
        set.files_.try_emplace(version / "crtbegin.o");
    }
  }
  return set;
}

std::optional<std::string> HeaderSet::Read(const File& file) {
  if (file.path.empty()) return "";
  std::optional<std::string> content = ContentOf(file.path);
  if (content && HashOf(*content) != file.hash) content.reset();
  return content;
}

std::string HeaderSet::Identity() const {
  std::string text;
  for (const auto& [name, file] : files_) text += name + '\0' + file.hash;
  return HashOf(text);
}

void HeaderSet::Add(const fs::path& path, const std::string& name, int depth) {
  // Links may form a loop.
  constexpr int kMostDepth = 16;
  std::error_code ignored;
  if (depth == 0 || fs::is_symlink(path, ignored)) roots_.push_back(path);
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status) && depth < kMostDepth) {
    for (const fs::path& entry : EntriesOf(path))
      Add(entry, name + "/" + entry.filename().string(), depth + 1);
  } else if (fs::is_regular_file(status)) {
    if (const std::optional<std::string> content = ContentOf(path))
      files_[name] = {path, content->size(), HashOf(*content)};
  }
}

}  // namespace kiln::source
