// Picture files as 8-bit grey images.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "probe/measure/image.hpp"

namespace gpucensus {

inline constexpr std::size_t kMostPicturePixels = std::size_t{1} << 28;
inline constexpr std::size_t kLargestPictureFile = std::size_t{1} << 29;

struct Picture {
  Image image;
  std::vector<std::string> changes;  // what it took to make the file grey and upright, in words
};

// PNG, JPEG or PGM, told apart by content. Throws std::runtime_error with the cause.
Picture decode_picture(std::string_view bytes);

std::string encode_png(const Image& image);

}  // namespace gpucensus
