// Black and Scholes's price of n call options.

static float Normal(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }

kernel void price(global const float* spot, global const float* strike, global const float* years,
                  global float* call, float rate, float volatility, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float spread = volatility * sqrt(years[i]);
  const float d = (log(spot[i] / strike[i]) + rate * years[i]) / spread + spread / 2;
  call[i] = spot[i] * Normal(d) - strike[i] * exp(-rate * years[i]) * Normal(d - spread);
}
