// Prices call options with functions of the vendor's device library.
#include <gpuintrin.h>

#ifdef __NVPTX__
#define LIBRARY(name) __nv_##name##f
#else
#define LIBRARY(name) __ocml_##name##_f32
#endif

extern "C" float LIBRARY(erf)(float);
extern "C" float LIBRARY(exp)(float);
extern "C" float LIBRARY(log)(float);
extern "C" float LIBRARY(sqrt)(float);

static float NormalCdf(float x) {
  return 0.5f + 0.5f * LIBRARY(erf)(x * 0.70710678f);
}

extern "C" __gpu_kernel void BlackScholes(int n, const float* spot,
                                          const float* strike,
                                          const float* years, float rate,
                                          float volatility, float* price) {
  const int i =
      __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  if (i >= n) return;
  const float spread = volatility * LIBRARY(sqrt)(years[i]);
  const float discounted = strike[i] * LIBRARY(exp)(-rate * years[i]);
  const float d = LIBRARY(log)(spot[i] / discounted) / spread + 0.5f * spread;
  price[i] = spot[i] * NormalCdf(d) - discounted * NormalCdf(d - spread);
}
