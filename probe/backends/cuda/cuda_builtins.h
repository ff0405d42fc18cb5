// The OpenCL built-in functions that only the correctness checks call, written for CUDA.
#ifdef __CUDACC__

#define atomic_sub atomicSub
#define atomic_inc(cell) atomicAdd(cell, 1u)
#define atomic_xchg atomicExch
#define atomic_cmpxchg atomicCAS
#define atomic_min atomicMin
#define atomic_and atomicAnd
#define atomic_or atomicOr
#define atomic_xor atomicXor

#define native_divide __fdividef
#define native_exp __expf
#define native_log __logf
#define native_sin __sinf

INLINE float4 vload4(uint index, const float* floats) { return ((const float4*)floats)[index]; }
INLINE void vstore4(float4 value, uint index, float* floats) { ((float4*)floats)[index] = value; }

// Halves in memory, converted by PTX because NVRTC has no cuda_fp16.h.
typedef ushort half;

INLINE float vload_half(uint index, const half* halves) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(halves[index]));
  return value;
}
INLINE void vstore_half(float value, uint index, half* halves) {
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(halves[index]) : "f"(value));
}
INLINE void vstore_half_rtz(float value, uint index, half* halves) {
  asm("cvt.rz.f16.f32 %0, %1;" : "=h"(halves[index]) : "f"(value));
}
#define vstore_half_rte vstore_half

INLINE float4 vload_half4(uint index, const half* halves) {
  float4 value;
  FOR(i, 4) (&value.x)[i] = vload_half(4 * index + i, halves);
  return value;
}
INLINE void vstore_half4(float4 value, uint index, half* halves) {
  FOR(i, 4) vstore_half((&value.x)[i], 4 * index + i, halves);
}

// A subgroup is a warp. These need groups of one row of whole warps.
#define get_sub_group_size() 32u
#define get_sub_group_id() (LOCAL_X / 32u)
#define get_sub_group_local_id() (LOCAL_X % 32u)
#define sub_group_shuffle(value, lane) __shfl_sync(~0u, value, lane)
#define sub_group_broadcast sub_group_shuffle

template <class T>
INLINE T sub_group_reduce_add(T value) {
  FOR(step, 5) value += __shfl_xor_sync(~0u, value, 1 << step);
  return value;
}
INLINE uint sub_group_reduce_max(uint value) {
  FOR(step, 5) value = max(value, __shfl_xor_sync(~0u, value, 1 << step));
  return value;
}
INLINE uint sub_group_scan_inclusive_add(uint value) {
  FOR(step, 5) {
    const uint earlier = __shfl_up_sync(~0u, value, 1 << step);
    if (get_sub_group_local_id() >= 1u << step) value += earlier;
  }
  return value;
}
#define sub_group_scan_exclusive_add(value) (sub_group_scan_inclusive_add(value) - (value))

// An image is written through a surface object, and read through a texture object that holds its sampler.
#define WRITABLE_IMAGE unsigned long long
#define COLOUR_SAMPLERS typedef int NoColourSamplers
#define read_nearest(image, x, y) read_linear(image, (x) + 0.5f, (y) + 0.5f)

INLINE float4 read_linear(TEXTURE image, float x, float y) {
  float4 colour;
  asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(colour.x), "=f"(colour.y), "=f"(colour.z), "=f"(colour.w)
      : "l"(image), "f"(x), "f"(y));
  return colour;
}

// `operand` is the letter by which inline PTX takes a value of that many bits.
#define STORE_TEXEL(bits, operand, texel)                                                              \
  if (channels == 1) {                                                                                 \
    asm volatile("sust.b.2d.b" #bits ".trap [%0, {%1, %2}], {%3};" ::"l"(image), "r"(x_bytes), "r"(y), \
                 operand(texel[0]));                                                                   \
  } else {                                                                                             \
    asm volatile("sust.b.2d.v4.b" #bits ".trap [%0, {%1, %2}], {%3, %4, %5, %6};" ::"l"(image),        \
                 "r"(x_bytes), "r"(y), operand(texel[0]), operand(texel[1]), operand(texel[2]),        \
                 operand(texel[3]));                                                                   \
  }

// A surface takes raw bytes, so the colour is converted here.
INLINE void write_colour(WRITABLE_IMAGE image, int x, int y, float4 colour, uint channel_bytes,
                         uint channels) {
  const int x_bytes = x * channel_bytes * channels;
  ushort bytes[4];
  half halves[4];
  uint words[4];
  FOR(i, 4) {
    bytes[i] = to_byte(255 * (&colour.x)[i]);
    words[i] = as_uint((&colour.x)[i]);
  }
  vstore_half4(colour, 0, halves);
  if (channel_bytes == 1) {
    STORE_TEXEL(8, "h", bytes)
  }
  if (channel_bytes == 2) {
    STORE_TEXEL(16, "h", halves)
  }
  if (channel_bytes == 4) {
    STORE_TEXEL(32, "r", words)
  }
}

#endif
