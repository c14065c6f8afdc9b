// Makes clang report each use of this macro that it reads, in a run of its own.

#pragma GCC poison __CUDA_ARCH__
