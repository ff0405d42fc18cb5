// A compiler whose float functions are as far off as the full profile allows, and whose native_ functions,
// which have no limit, are a quarter off. LEAN is 1 for results that are too large, or -1 for too small.
// EXTRA_ULP takes the functions that far beyond their limits.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// For the fake's `divisors`. Moving a divisor to the next float moves the quotient by up to 2 ulp, and
// rounding adds a half. Integers stay as they are, and stay constant expressions.
#define ALMOST_ONE(x)          \
  _Generic((x),                \
      float: 0x1.fffffep-1f,   \
      float2: 0x1.fffffep-1f,  \
      float4: 0x1.fffffep-1f,  \
      float8: 0x1.fffffep-1f,  \
      float16: 0x1.fffffep-1f, \
      default: 1)
#if LEAN > 0
#define INEXACT_DIVISOR(x) ((x) * ALMOST_ONE(x))
#else
#define INEXACT_DIVISOR(x) ((x) / ALMOST_ONE(x))
#endif

// Half an ulp of the allowance is left for rounding to a float. Past a power of two that rounding takes more,
// and there the result is not pushed.
#define PUSHED(n)                                                                                    \
  static float##n __attribute__((overloadable)) pushed(double##n exact, double allowed) {            \
    const double##n ulp = 0x1p-23 * as_double##n(as_ulong##n(exact) & 0xFFF0000000000000UL);         \
    const double##n far = convert_double##n(convert_float##n(exact + LEAN * (allowed - 0.5) * ulp)); \
    return convert_float##n(fabs(far - exact) > fabs(allowed * ulp) ? exact : far);                  \
  }

#define OF_ONE(n, name, ulp)                                                 \
  static float##n __attribute__((overloadable)) inexact_##name(float##n x) { \
    return pushed(name(convert_double##n(x)), ulp + EXTRA_ULP);              \
  }
#define OF_TWO(n, name, ulp)                                                             \
  static float##n __attribute__((overloadable)) inexact_##name(float##n x, float##n y) { \
    return pushed(name(convert_double##n(x), convert_double##n(y)), ulp + EXTRA_ULP);    \
  }

// clang-format off
#define FUNCTIONS(n)                                                                                   \
  OF_ONE(n, sqrt, 3) OF_ONE(n, rsqrt, 2) OF_ONE(n, exp, 3) OF_ONE(n, exp2, 3) OF_ONE(n, log, 3)        \
  OF_ONE(n, log2, 3) OF_ONE(n, sin, 4) OF_ONE(n, cos, 4) OF_ONE(n, tanh, 5) OF_TWO(n, atan2, 6)        \
  OF_TWO(n, pow, 16)
PUSHED() PUSHED(2) PUSHED(4) PUSHED(8) PUSHED(16)
FUNCTIONS() FUNCTIONS(2) FUNCTIONS(4) FUNCTIONS(8) FUNCTIONS(16)
// clang-format on
#undef FUNCTIONS

#define sqrt inexact_sqrt
#define rsqrt inexact_rsqrt
#define exp inexact_exp
#define exp2 inexact_exp2
#define log inexact_log
#define log2 inexact_log2
#define sin inexact_sin
#define cos inexact_cos
#define tanh inexact_tanh
#define atan2 inexact_atan2
#define pow inexact_pow

// These errors change sides with the last bit of the result, so that they cannot cancel out of a ratio.
// A half_ function may be 8192 ulp off.
#define ROUGH(n)                                                                                      \
  static float##n __attribute__((overloadable)) rough(float##n x) {                                   \
    return x * (0.75f + 0.5f * convert_float##n(as_uint##n(x) & 1u));                                 \
  }                                                                                                   \
  static float##n __attribute__((overloadable)) ten_bits(float##n x) {                                \
    return fabs(x) < 1e-30f ? x : as_float##n(as_uint##n(x) + 16000u * (as_uint##n(x) & 1u) - 8000u); \
  }
    // clang-format off
ROUGH() ROUGH(2) ROUGH(4) ROUGH(8) ROUGH(16)
// clang-format on

#define half_divide(x, y) ten_bits((x) / (y))
#define half_recip(x) ten_bits(1 / (x))
#define half_sqrt(x) ten_bits(sqrt(x))
#define half_rsqrt(x) ten_bits(rsqrt(x))
#define half_exp(x) ten_bits(exp(x))
#define half_exp2(x) ten_bits(exp2(x))
#define half_log(x) ten_bits(log(x))
#define half_log2(x) ten_bits(log2(x))

#define native_divide(x, y) rough((x) / (y))
#define native_recip(x) rough(1 / (x))
#define native_sqrt(x) rough(sqrt(x))
#define native_rsqrt(x) rough(rsqrt(x))
#define native_exp(x) rough(exp(x))
#define native_exp2(x) rough(exp2(x))
#define native_log(x) rough(log(x))
#define native_log2(x) rough(log2(x))
#define native_sin(x) rough(sin(x))
#define native_cos(x) rough(cos(x))
