#include "core/occupancy.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr uint32_t kUsualBlockSize = 256;

// 0 if any size will do.
uint32_t RequiredThreads(const v1::LaunchBounds& bounds) {
  if (bounds.required_block_size().empty()) return 0;
  uint64_t threads = 1;
  for (const uint32_t extent : bounds.required_block_size())
    threads = std::min<uint64_t>(threads * extent, UINT32_MAX);
  return threads;
}

}  // namespace

OccupancyBuilder::OccupancyBuilder(const v1::Kernel& kernel,
                                   const Launch& launch, uint32_t max_waves,
                                   uint32_t max_threads)
    : shared_bytes_(uint64_t{kernel.shared_bytes()} +
                    launch.dynamic_shared_bytes) {
  const v1::LaunchBounds& bounds = kernel.launch_bounds();
  if (bounds.max_threads_per_block() != 0)
    max_threads = std::min(max_threads, bounds.max_threads_per_block());
  const uint32_t required = RequiredThreads(bounds);
  uint32_t threads = launch.threads_per_block;
  if (threads == 0)
    threads = required != 0 ? required : std::min(kUsualBlockSize, max_threads);

  launch_.set_threads_per_block(threads);
  launch_.set_dynamic_shared_bytes(launch.dynamic_shared_bytes);
  launch_.set_max_waves(max_waves);
  size_is_allowed_ =
      threads <= max_threads && (required == 0 || threads == required);
  waves_per_block_ = (threads - 1) / kernel.wave_size() + 1;
  Limit(v1::OCCUPANCY_LIMIT_WAVES, max_waves / waves_per_block_);
}

void OccupancyBuilder::Limit(v1::OccupancyLimit resource, uint64_t blocks) {
  uint64_t& room = room_.try_emplace(resource, blocks).first->second;
  room = std::min(room, blocks);
}

v1::Occupancy OccupancyBuilder::Build() const {
  v1::Occupancy occupancy = launch_;
  if (!size_is_allowed_) {
    occupancy.add_limits(v1::OCCUPANCY_LIMIT_BLOCK_SIZE);
    return occupancy;
  }
  uint64_t blocks = UINT64_MAX;
  for (const auto& [resource, room] : room_) blocks = std::min(blocks, room);
  for (const auto& [resource, room] : room_) {
    if (room == blocks) occupancy.add_limits(resource);
  }
  occupancy.set_active_blocks(blocks);
  occupancy.set_active_waves(blocks * waves_per_block_);
  return occupancy;
}

}  // namespace kiln
