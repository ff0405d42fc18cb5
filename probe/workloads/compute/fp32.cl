// Single-precision multiply-add chains.

#define NUMBERS(lanes) VECTOR(float, lanes)
// fma() is slow on some devices and mad() on others, so this leaves the choice to the compiler.
#define STEP(x, a, b) ((x) * (a) + (a))
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU
SHAPE(16, 12)
SHAPE(8, 12)
#else
SHAPE(4, 2)
SHAPE(1, 12)
#endif
