// Double-precision multiply-add chains.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define NUMBERS(lanes) VECTOR(double, lanes)
#define STEP(x, a, b) ((x) * (a) + (a))
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU
SHAPE(8, 12)
SHAPE(4, 12)
#else
SHAPE(1, 8)
SHAPE(2, 2)
#endif
