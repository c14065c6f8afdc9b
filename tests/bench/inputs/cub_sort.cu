// Each block of 128 threads sorts its 1024 keys.

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

extern "C" __global__ void __launch_bounds__(128) sort(int* keys) {
  using Sort = cub::BlockRadixSort<int, 128, 8>;
  __shared__ Sort::TempStorage storage;
  int own[8];
  keys += blockIdx.x * 1024;
  cub::LoadDirectBlocked(threadIdx.x, keys, own);
  Sort(storage).Sort(own);
  cub::StoreDirectBlocked(threadIdx.x, keys, own);
}
