#include <cstdio>

#include "scale.cuh"

int main() {
  // With no values, it needs no GPU.
  Scale(nullptr, 0, 2);
  std::printf("blocks of %d\n", kBlock);
}
