// Launches one kernel, for runner.py:
//
//   launch LIBRARY KERNEL WAVE_SIZE SHARED_BYTES GRID_X Y Z BLOCK_X Y Z
//          PARAMETER_FILE [OFFSET BUFFER_FILE]...
//
// Each buffer is mapped, and its address put at OFFSET in the parameters. So
// its file holds what the kernel wrote, however the process ends.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <span>
#include <string>

#include "absl/strings/numbers.h"
#include "tests/cpu/runtime/grid.h"

namespace kiln::cpu {
namespace {

// Tells the runner a wrong launch from a kernel that failed.
constexpr int kUsageError = 2;

[[noreturn]] void Refuse(const std::string& message) {
  std::cerr << message << '\n';
  std::exit(kUsageError);
}

class Arguments {
 public:
  explicit Arguments(std::span<char*> words) : words_(words) {}

  bool empty() const { return words_.empty(); }

  std::string Text() {
    if (empty()) Refuse("too few arguments");
    std::string word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  uint32_t Number() {
    const std::string word = Text();
    uint32_t number = 0;
    if (!absl::SimpleAtoi(word, &number)) Refuse("not a number: " + word);
    return number;
  }

  // For the life of the process.
  std::byte* MappedFile() {
    const std::string path = Text();
    const int file = open(path.c_str(), O_RDWR);
    if (file < 0) Refuse(path + ": " + std::strerror(errno));
    const off_t size = std::max<off_t>(lseek(file, 0, SEEK_END), 1);
    void* memory =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) Refuse(path + ": " + std::strerror(errno));
    close(file);
    return static_cast<std::byte*>(memory);
  }

 private:
  std::span<char*> words_;
};

int Main(Arguments arguments) {
  void* library = dlopen(arguments.Text().c_str(), RTLD_NOW);
  if (library == nullptr) Refuse(dlerror());
  void* entry = dlsym(library, arguments.Text().append(kEntrySuffix).c_str());
  if (entry == nullptr) Refuse(dlerror());

  Launch launch{.entry = reinterpret_cast<Entry>(entry)};
  launch.wave_size = arguments.Number();
  launch.shared_bytes = arguments.Number();
  for (uint32_t& extent : launch.grid_size) extent = arguments.Number();
  for (uint32_t& extent : launch.block_size) extent = arguments.Number();
  std::byte* parameters = arguments.MappedFile();
  launch.parameters = parameters;
  while (!arguments.empty()) {
    const uint32_t offset = arguments.Number();
    const auto address = reinterpret_cast<uintptr_t>(arguments.MappedFile());
    std::memcpy(parameters + offset, &address, sizeof(address));
  }

  // A trap is an ordinary result.
  constexpr rlimit kNoCoreFile{};
  setrlimit(RLIMIT_CORE, &kNoCoreFile);
  const absl::Status status = RunGrid(launch);
  if (status.ok()) return EXIT_SUCCESS;
  if (!absl::IsAborted(status)) Refuse(std::string(status.message()));
  std::cerr << status.message() << '\n';
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace kiln::cpu

int main(int argc, char** argv) {
  return kiln::cpu::Main(kiln::cpu::Arguments({argv + 1, argv + argc}));
}
