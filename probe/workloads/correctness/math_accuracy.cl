// Applies each function to `count` arguments of its own. The order is that of the tables in
// math_accuracy.cpp.
#include "cuda_builtins.h"

#define APPLY(expression)               \
  {                                     \
    const float x = xs[at], y = ys[at]; \
    results[at] = expression;           \
    at += count;                        \
  }

KERNEL void apply_functions(IN(float) xs, IN(float) ys, OUT(float) results, uint count) {
  uint at = ITEM;
  if (at >= count) return;
  APPLY(x + y)
  APPLY(x * y)
  APPLY(x / y)
  APPLY(sqrt(x))
  APPLY(rsqrt(x))
  APPLY(exp(x))
  APPLY(exp2(x))
  APPLY(log(x))
  APPLY(log2(x))
  APPLY(sin(x))
  APPLY(cos(x))
  APPLY(tanh(x))
  APPLY(atan2(x, y))
  APPLY(pow(x, y))

  APPLY(native_divide(x, y))
  APPLY(native_exp(x))
  APPLY(native_log(x))
  APPLY(native_sin(x))

  APPLY(x * y)  // of numbers so small that the product is a denormal
}
