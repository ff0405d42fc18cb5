// Half-precision multiply-add chains. An element is a word that holds two halves.

#if NVIDIA_ARCH >= 530
// Through PTX: NVRTC has no cuda_fp16.h, and NVIDIA's OpenCL does not offer the type.
#define NUMBERS(lanes) uint
INLINE uint STEP(uint x, uint a, uint b) {
  asm("fma.rn.f16x2 %0, %0, %1, %1;" : "+r"(x) : "r"(a));
  return x;
}
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define NUMBERS(lanes) HALVES_##lanes
#define HALVES_1 half2
#define HALVES_4 half8
#define HALVES_8 half16
#define STEP(x, a, b) ((x) * (a) + (a))
#endif
#include "chains.h"

SHAPE(1, 1)
#if IS_CPU
SHAPE(8, 12)
#else
SHAPE(1, 12)
#if !NVIDIA_ARCH
SHAPE(4, 2)
#endif
#endif
