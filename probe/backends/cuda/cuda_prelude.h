// The kernel dialect in CUDA C++, within what CUDA 10.2 compiles and with no header, as NVRTC has none.

#define IS_CPU 0
#define TUNED 1  // an embedded module holds every shape
#define NVIDIA_ARCH __CUDA_ARCH__
#define LOCAL_BYTES 49152

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

#define KERNEL extern "C" __global__
#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// Parameters, which never overlap.
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__
#define TABLE(type) const type* __restrict__
#define GLOBAL
#define SHARED __shared__  // declares on-chip memory
#define LOCAL              // qualifies a pointer to it

#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#define LOCAL_X threadIdx.x
#define LOCAL_Y threadIdx.y
#define GROUP_X blockIdx.x
#define GROUP_Y blockIdx.y
#define GROUP_WIDTH blockDim.x
#define GROUP_HEIGHT blockDim.y
#define GROUPS_ACROSS gridDim.x
#define GROUPS_DOWN gridDim.y

#define BARRIER() __syncthreads()
#define GLOBAL_BARRIER() __syncthreads()  // still within one group

// OpenCL's built-in functions, as far as kernels use them.
#define atomic_add atomicAdd
#define atomic_max atomicMax
#define popcount __popc
#define clz __clz
#define as_uint __float_as_uint
#define as_float __uint_as_float
#define clamp(value, low, high) min(max(value, low), high)

INLINE uint to_byte(float value) {
  uint rounded;
  asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(rounded) : "f"(value));
  return rounded;
}

// VECTOR(float, 4) acts as OpenCL's float4. A cast to it repeats a scalar.
#define VECTOR(type, lanes) Vector<type, lanes>

template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Vector {
  T lanes[N];
  Vector() = default;
  __device__ Vector(T value) { UNROLL for (int i = 0; i < N; ++i) lanes[i] = value; }

#define LANEWISE(op)                                                          \
  friend __device__ Vector operator op(Vector a, const Vector& b) {           \
    UNROLL for (int i = 0; i < N; ++i) a.lanes[i] = a.lanes[i] op b.lanes[i]; \
    return a;                                                                 \
  }
  LANEWISE(+) LANEWISE(*)
};

#define TEXTURE unsigned long long
#define SAMPLER typedef int NoSampler

INLINE VECTOR(uint, 4) read_texel(TEXTURE texture, int x, int y) {
  VECTOR(uint, 4) texel;
  asm("tex.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=r"(texel.lanes[0]), "=r"(texel.lanes[1]), "=r"(texel.lanes[2]), "=r"(texel.lanes[3])
      : "l"(texture), "r"(x), "r"(y));
  return texel;
}

#include "dialect.h"
