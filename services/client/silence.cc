#include "services/client/silence.h"

#include <chrono>
#include <fstream>
#include <system_error>

#include "absl/strings/escaping.h"
#include "services/base/digest.h"

namespace kiln {

namespace fs = std::filesystem;

Silence::Silence(const fs::path& folder, const std::string& address) {
  if (folder.empty()) return;
  file_ = folder / absl::BytesToHexString(BytesOf(HashOf(address)));
  std::error_code ignored;
  noted_ = fs::last_write_time(file_, ignored);
}

bool Silence::is_recent() const {
  constexpr std::chrono::minutes kMemory(1);
  const Time noted = noted_, now = Time::clock::now();
  // A clock may have been set back.
  return now - kMemory < noted && noted < now + kMemory;
}

void Silence::Note() {
  noted_ = Time::clock::now();
  if (file_.empty()) return;
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  // In a shared folder, it may be another user's file, or a link.
  fs::remove(file_, ignored);
  std::ofstream(file_, std::ios::app).flush();
}

void Silence::Forget() {
  std::error_code ignored;
  if (noted_.exchange(Time::min()) != Time::min()) fs::remove(file_, ignored);
}

}  // namespace kiln
