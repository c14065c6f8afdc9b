namespace a {
constexpr auto f = [](int x) { return x + 1; };
}
namespace a {
constexpr auto g = [](int x) { return x * 7; };
}
constexpr auto h = [](int x) { return x - 1; };
extern "C++" {
constexpr auto i = [](int x) { return x * x; };
}

extern "C" __global__ void k(int* p) {
  p[0] = a::f(p[0]);
  p[1] = a::g(p[1]);
  p[2] = h(p[2]);
  p[3] = i(p[3]);
}
