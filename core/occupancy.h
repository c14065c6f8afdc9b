// The part of theoretical occupancy that is the same for all vendors.

#ifndef KILN_CORE_OCCUPANCY_H_
#define KILN_CORE_OCCUPANCY_H_

#include <cstdint>
#include <map>

#include "kiln/v1/kernel.pb.h"

namespace kiln {

// As in v1::InspectRequest.
struct Launch {
  uint32_t threads_per_block = 0;
  uint32_t dynamic_shared_bytes = 0;
};

// Collects how many blocks each resource of a multiprocessor has room for.
class OccupancyBuilder {
 public:
  // `kernel` has a wave size other than 0. The multiprocessor holds
  // `max_waves`, and a block `max_threads`.
  OccupancyBuilder(const v1::Kernel& kernel, const Launch& launch,
                   uint32_t max_waves, uint32_t max_threads);

  uint64_t waves_per_block() const { return waves_per_block_; }

  // Static and dynamic.
  uint64_t shared_bytes() const { return shared_bytes_; }

  // Of several figures for one resource, the least counts.
  void Limit(v1::OccupancyLimit resource, uint64_t blocks);

  v1::Occupancy Build() const;

 private:
  v1::Occupancy launch_;
  uint64_t waves_per_block_;
  uint64_t shared_bytes_;
  bool size_is_allowed_;
  std::map<v1::OccupancyLimit, uint64_t> room_;
};

}  // namespace kiln

#endif  // KILN_CORE_OCCUPANCY_H_
