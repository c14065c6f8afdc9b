#include "services/worker/translate.h"

#include <unistd.h>

#include <iostream>
#include <optional>
#include <string>
#include <utility>

#include "core/driver/stages.h"
#include "core/identity.h"
#include "inputs/library.h"
#include "inputs/source/site.h"
#include "kiln/local/v1/memory.pb.h"
#include "services/cache/disk_store.h"
#include "services/frontend/file_list.h"
#include "services/frontend/run_memory.h"

namespace kiln {
namespace {

// The caller's disk, and the caller's cache folder.
class LocalSite final : public source::Site {
 public:
  // `identity` is that of clang. `timings` must outlive this.
  LocalSite(const local::v1::TranslateOrder& order, std::string identity,
            v1::CompileResult& timings)
      : store_(order.store_folder(), order.store_bytes()),
        // Or else a few would push out all results.
        most_bytes_(order.store_bytes() / 8),
        identity_(std::move(identity)),
        stages_(timings, nullptr) {}

  std::optional<Entry> Look(const std::string& path) override {
    const std::optional<struct stat> file = files_.Look(path);
    if (!file) return std::nullopt;
    return Entry{.is_folder = S_ISDIR(file->st_mode),
                 .size = static_cast<uint64_t>(file->st_size),
                 .identity = {file->st_dev, file->st_ino},
                 .modified = file->st_mtime};
  }
  std::optional<std::string> Read(const std::string& path) override {
    return files_.Read(path);
  }
  std::vector<std::string> List(const std::string& folder) override {
    return files_.List(folder);
  }
  bool HasChanged() const override { return files_.has_changed(); }
  void StartList() override { files_.StartPart(); }

  void Remember(const std::string& key, Value value) override {
    if (std::optional<Sightings> part = files_.Export(/*only_part=*/true))
      RememberRun(store_, identity_ + key, *std::move(part), std::move(value));
  }

  Value Recall(const std::string& key) override {
    return RecallRun(store_, identity_ + key, [&](const Sightings& sightings) {
      return files_.Adopt(sightings);
    });
  }

  uint64_t most_bytes() const override { return most_bytes_; }
  void BeginStage(std::string_view name) override { stages_.Begin(name); }

  void Finish(local::v1::TranslateAnswer& answer) {
    stages_.End();
    if (std::optional<Sightings> all = files_.Export(/*only_part=*/false))
      answer.mutable_run()->mutable_sightings()->Swap(&*all);
  }

 private:
  DiskStore store_;
  const uint64_t most_bytes_;
  const std::string identity_;
  FileList files_;
  Stages stages_;
};

}  // namespace

int TranslateForCommand(const std::filesystem::path& inputs_folder) {
  local::v1::TranslateOrder order;
  if (!order.ParseFromFileDescriptor(STDIN_FILENO)) return 1;
  const LazyLibrary clang(inputs_folder / source::kLibrary, source::kFormat);
  const absl::StatusOr<void*> entry_point = clang.Load(source::kEntryPoint);
  const absl::StatusOr<std::string> llvm =
      IdentifyLoadedObject(reinterpret_cast<const void*>(&TranslateForCommand));
  if (!entry_point.ok() || !llvm.ok()) {
    std::cerr << (llvm.ok() ? entry_point.status() : llvm.status()).message();
    return 1;
  }
  local::v1::TranslateAnswer answer;
  v1::CompileResult timings;
  LocalSite site(order, *llvm + clang.identity(), timings);
  reinterpret_cast<source::EntryPoint*>(*entry_point)(
      order.job(), site, *answer.mutable_translation());
  site.Finish(answer);
  answer.mutable_translation()->mutable_result()->MergeFrom(timings);
  return answer.SerializeToFileDescriptor(STDOUT_FILENO) ? 0 : 1;
}

}  // namespace kiln
