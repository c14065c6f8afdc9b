#ifndef KILN_SERVICES_CLIENT_SILENCE_H_
#define KILN_SERVICES_CLIENT_SILENCE_H_

#include <atomic>
#include <filesystem>
#include <string>

namespace kiln {

// Whether one server has lately failed to answer at all. Processes tell each
// other by the time of an empty file. Thread-safe.
class Silence {
 public:
  // `folder` may be empty, and need not exist.
  Silence(const std::filesystem::path& folder, const std::string& address);

  bool is_recent() const;
  void Note();
  void Forget();

 private:
  using Time = std::filesystem::file_time_type;

  std::filesystem::path file_;
  std::atomic<Time> noted_ = Time::min();
};

}  // namespace kiln

#endif  // KILN_SERVICES_CLIENT_SILENCE_H_
