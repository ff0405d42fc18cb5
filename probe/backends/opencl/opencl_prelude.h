// The kernel dialect in OpenCL C 1.1. The host defines IS_CPU, NVIDIA_ARCH, LOCAL_BYTES, HAS_DOT and TUNED,
// and LACKS_EXTENDED_ATOMICS where that is so.

#if IS_CPU && TUNED
// A CPU's tuned shapes use vectors already. Intel's compiler would take them apart to vectorise across items.
#define KERNEL __kernel __attribute__((vec_type_hint(float16)))
#else
#define KERNEL __kernel
#endif
#define INLINE inline __attribute__((always_inline))
#if __OPENCL_C_VERSION__ >= 120
#undef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// Parameters, which never overlap.
#define IN(type) __global const type* restrict
#define OUT(type) __global type* restrict
#define TABLE(type) __constant type* restrict
#define GLOBAL __global
#define SHARED __local  // declares on-chip memory
#define LOCAL __local   // qualifies a pointer to it

#define GLOBAL_X ((uint)get_global_id(0))
#define GLOBAL_Y ((uint)get_global_id(1))
#define LOCAL_X ((uint)get_local_id(0))
#define LOCAL_Y ((uint)get_local_id(1))
#define GROUP_X ((uint)get_group_id(0))
#define GROUP_Y ((uint)get_group_id(1))
#define GROUP_WIDTH ((uint)get_local_size(0))
#define GROUP_HEIGHT ((uint)get_local_size(1))
#define GROUPS_ACROSS ((uint)get_num_groups(0))
#define GROUPS_DOWN ((uint)get_num_groups(1))

#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)  // still within one group

#define TEXTURE __read_only image2d_t
#define SAMPLER \
  __constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST
#define read_texel(texture, x, y) read_imageui(texture, nearest, (int2)(x, y))

// Images of floats, or of bytes that stand for them. OpenCL converts a colour to the image's format itself.
#define WRITABLE_IMAGE __write_only image2d_t
#define COLOUR_SAMPLERS                                                     \
  __constant sampler_t nearest_or_zero =                                    \
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST; \
  __constant sampler_t linear_to_edge =                                     \
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR
#define read_nearest(image, x, y) read_imagef(image, nearest_or_zero, (int2)(x, y))
#define read_linear(image, x, y) read_imagef(image, linear_to_edge, (float2)(x, y))
#define write_colour(image, x, y, colour, channel_bytes, channels) write_imagef(image, (int2)(x, y), colour)

// For unsigned cells, and as a statement only. A failed exchange means that another item raised the cell.
#if LACKS_EXTENDED_ATOMICS
#undef atomic_max
#define atomic_max(cell, value)                                                         \
  for (uint wanted_ = (value), guess_ = 0, found_;                                      \
       guess_ < wanted_ && (found_ = atomic_cmpxchg(cell, guess_, wanted_)) != guess_;) \
  guess_ = found_
#endif

#if __OPENCL_C_VERSION__ < 120
#define popcount(word) BYTE_SUM(NIBBLE_SUM(PAIR_SUM((word) - (((word) >> 1) & 0x55555555u))))
#define PAIR_SUM(bits) (((bits) & 0x33333333u) + (((bits) >> 2) & 0x33333333u))
#define NIBBLE_SUM(bits) (((bits) + ((bits) >> 4)) & 0x0F0F0F0Fu)
#define BYTE_SUM(bits) (((bits) * 0x01010101u) >> 24)
#endif

// The device's own dot product of four bytes, which only tuned shapes risk. Some compilers define the macro
// of every extension that they know, so the host says whether the device has any of these.
#if HAS_DOT && TUNED && NVIDIA_ARCH < 610
#if defined(__opencl_c_integer_dot_product_input_4x8bit_packed)  // only in OpenCL C 3
#define dot_instruction(a, b) dot_4x8packed_uu_uint(a, b)
#define DOT_INSTRUCTION_MARK uses_khr
#elif defined(cl_qcom_dot_product8)
#pragma OPENCL EXTENSION cl_qcom_dot_product8 : enable
#define dot_instruction(a, b) ((uint)qcom_udot8_acc(a, b, 0))  // its own addition would saturate
#define DOT_INSTRUCTION_MARK uses_qcom
#elif defined(cl_arm_integer_dot_product_int8)
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#define dot_instruction(a, b) arm_dot(as_uchar4(a), as_uchar4(b))
#define DOT_INSTRUCTION_MARK uses_arm
#endif
#endif

#define to_byte(value) ((uint)convert_uchar_sat_rte(value))

// VECTOR(float, 4) is float4, and VECTOR(float, 1) is float. A cast to it repeats a scalar.
#define VECTOR(type, lanes) VECTOR_##lanes(type)
#define VECTOR_1(type) type
#define VECTOR_2(type) type##2
#define VECTOR_4(type) type##4
#define VECTOR_8(type) type##8
#define VECTOR_16(type) type##16

#include "dialect.h"
