// 32-bit integer multiply-add chains.

#define NUMBERS(lanes) VECTOR(uint, lanes)
#define STEP(x, a, b) ((x) * (a) + (b))
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU
SHAPE(16, 12)
SHAPE(8, 12)
#else
SHAPE(1, 8)
SHAPE(4, 2)
#endif
