// What nvcc gives host code besides C's library. No host code is made, so these have no bodies. As
// templates, they give way to a file's own functions.

#pragma once
#pragma clang system_header

#define KILN_ON_HOST(name)                                                                         \
  template <class A, class B, class = char[__is_scalar(A) && __is_scalar(B) ? 1 : -1]> \
  auto name(A a, B b) -> decltype(a + b);
KILN_ON_HOST(min) KILN_ON_HOST(umin) KILN_ON_HOST(llmin) KILN_ON_HOST(ullmin)
KILN_ON_HOST(max) KILN_ON_HOST(umax) KILN_ON_HOST(llmax) KILN_ON_HOST(ullmax)
#undef KILN_ON_HOST
