// The benchmark's kernels, for OpenCL and CUDA alike.
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define ITEM get_global_id(0)
#else
#define KERNEL extern "C" __global__ void
#define GLOBAL
#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)
#endif

KERNEL stream(GLOBAL const float* from, GLOBAL float* to) { to[ITEM] = from[ITEM] + 1; }

KERNEL chain(GLOBAL const float* from, GLOBAL float* to) {
  float value = from[ITEM];
  for (int i = 0; i < 2000; ++i) value = value * 0.5f + 1;
  to[ITEM] = value;
}

KERNEL in_place(GLOBAL const float* from, GLOBAL float* to) { to[ITEM] += from[ITEM] + 1; }
