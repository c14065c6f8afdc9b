#include "targets/amdgpu/linker.h"

#include <unistd.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_replace.h"
#include "core/memory_file.h"
#include "core/status_macros.h"
#include "lld/Common/Driver.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/ErrorHandling.h"

LLD_HAS_DRIVER(elf)

namespace kiln::amdgpu {

namespace {

// One file, since there may be more objects than a process has descriptors.
absl::StatusOr<MemoryFile> Archive(std::span<const std::string> objects) {
  if (objects.size() == 1) return MemoryFile::Create(objects[0]);
  std::vector<llvm::NewArchiveMember> members;
  for (const std::string& object : objects)
    members.emplace_back(llvm::MemoryBufferRef(object, "part"));
  auto archive = llvm::writeArchiveToBuffer(
      members, llvm::SymtabWritingMode::NoSymtab, llvm::object::Archive::K_GNU,
      /*Deterministic=*/true, /*Thin=*/false);
  if (!archive) return absl::InternalError(llvm::toString(archive.takeError()));
  return MemoryFile::Create((*archive)->getBuffer());
}

}  // namespace

absl::StatusOr<std::string> LinkCodeObject(std::span<const std::string> objects,
                                           Diagnostics& diagnostics) {
  KILN_ASSIGN_OR_RETURN(const MemoryFile input, Archive(objects));
  KILN_ASSIGN_OR_RETURN(const MemoryFile output, MemoryFile::Create());
  const std::string input_path = input.path();

  // lld writes to the standard output: given any path, it would make a
  // temporary file beside it.
  const int standard_output = dup(STDOUT_FILENO);
  const absl::Cleanup restore = [&] {
    dup2(standard_output, STDOUT_FILENO);
    close(standard_output);
  };
  if (dup2(output.fd(), STDOUT_FILENO) < 0) {
    return absl::ErrnoToStatus(errno, "redirecting lld's output");
  }

  std::string log;
  llvm::raw_string_ostream stream(log);
  // A dependent library would be a path of the module's choosing.
  const lld::Result result =
      lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                    "--no-dependent-libraries", "--whole-archive",
                    input_path.c_str(), "-o", "-"},
                   llvm::outs(), stream, {{lld::Gnu, &lld::elf::link}});
  llvm::outs().flush();
  log = absl::StrReplaceAll(llvm::StringRef(log).trim().str(),
                            {{input_path, "the module"},
                             {"ld.lld: error: ", ""},
                             {"ld.lld: warning: ", ""}});
  if (!result.canRunAgain)
    llvm::reportFatalInternalError("lld: " + llvm::Twine(log));
  if (result.retCode != 0) return diagnostics.Error(codes::kLinkError, log);
  if (!log.empty()) diagnostics.Warning(codes::kLlvmWarning, log);
  return output.Read();
}

}  // namespace kiln::amdgpu
