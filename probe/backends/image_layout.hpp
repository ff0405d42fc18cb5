// The shape and format of an image that a user's kernel takes, in OpenCL's terms.
#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gpucensus {

// An OpenCL constant with the name that a suite gives it.
struct ImageTerm {
  std::string_view name;
  std::uint32_t code;
  std::size_t count;    // a type's dimensions, an order's channels, or a channel's bytes
  bool packed = false;  // the bytes are those of a whole texel
};

inline constexpr ImageTerm kImageTypes[] = {
    {"1d", CL_MEM_OBJECT_IMAGE1D, 1},
    {"2d", CL_MEM_OBJECT_IMAGE2D, 2},
    {"3d", CL_MEM_OBJECT_IMAGE3D, 3},
    {"1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
};

inline constexpr ImageTerm kChannelOrders[] = {
    {"R", CL_R, 1},
    {"A", CL_A, 1},
    {"RG", CL_RG, 2},
    {"RA", CL_RA, 2},
    {"RGB", CL_RGB, 3},
    {"RGBA", CL_RGBA, 4},
    {"BGRA", CL_BGRA, 4},
    {"ARGB", CL_ARGB, 4},
    {"INTENSITY", CL_INTENSITY, 1},
    {"LUMINANCE", CL_LUMINANCE, 1},
    {"sRGBA", CL_sRGBA, 4},
    {"sBGRA", CL_sBGRA, 4},
};

inline constexpr ImageTerm kChannelTypes[] = {
    {"SNORM_INT8", CL_SNORM_INT8, 1},
    {"SNORM_INT16", CL_SNORM_INT16, 2},
    {"UNORM_INT8", CL_UNORM_INT8, 1},
    {"UNORM_INT16", CL_UNORM_INT16, 2},
    {"SIGNED_INT8", CL_SIGNED_INT8, 1},
    {"SIGNED_INT16", CL_SIGNED_INT16, 2},
    {"SIGNED_INT32", CL_SIGNED_INT32, 4},
    {"UNSIGNED_INT8", CL_UNSIGNED_INT8, 1},
    {"UNSIGNED_INT16", CL_UNSIGNED_INT16, 2},
    {"UNSIGNED_INT32", CL_UNSIGNED_INT32, 4},
    {"HALF_FLOAT", CL_HALF_FLOAT, 2},
    {"FLOAT", CL_FLOAT, 4},
    {"UNORM_SHORT_565", CL_UNORM_SHORT_565, 2, true},
    {"UNORM_SHORT_555", CL_UNORM_SHORT_555, 2, true},
    {"UNORM_INT_101010", CL_UNORM_INT_101010, 4, true},
};

// Null if the table lacks the constant.
template <std::size_t kCount>
constexpr const ImageTerm* find_image_term(const ImageTerm (&table)[kCount], std::uint32_t code) {
  for (const ImageTerm& term : table) {
    if (term.code == code) return &term;
  }
  return nullptr;
}

// Each constant is one from its table.
struct ImageLayout {
  std::uint32_t type = CL_MEM_OBJECT_IMAGE2D;
  std::uint32_t order = CL_RGBA;
  std::uint32_t channel = CL_UNORM_INT8;
  std::vector<std::size_t> size;  // the width first, and an array's length last

  std::size_t texel_bytes() const {
    const ImageTerm& one = *find_image_term(kChannelTypes, channel);
    return one.packed ? one.count : one.count * find_image_term(kChannelOrders, order)->count;
  }
  bool operator==(const ImageLayout&) const = default;
};

}  // namespace gpucensus
