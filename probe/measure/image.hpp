// 8-bit grey images on the host. A large test image is a small tile, repeated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

inline constexpr std::size_t kLongestImageSide = 32768;

class Image {
 public:
  Image(Extent size, std::vector<std::uint8_t> pixels) : Image(size, size, std::move(pixels)) {}
  Image(Extent size, Extent tile, std::vector<std::uint8_t> pixels)
      : size_(size), tile_(tile), pixels_(std::move(pixels)) {}

  Extent size() const { return size_; }
  int width() const { return static_cast<int>(size_.x); }
  int height() const { return static_cast<int>(size_.y); }
  Extent tile() const { return tile_; }
  const std::vector<std::uint8_t>& tile_pixels() const { return pixels_; }

  // Borders are replicated.
  std::uint8_t at(int x, int y) const {
    std::size_t column = std::clamp(x, 0, width() - 1);
    std::size_t row = std::clamp(y, 0, height() - 1);
    if (column >= tile_.x) column %= tile_.x;
    if (row >= tile_.y) row %= tile_.y;
    return pixels_[row * tile_.x + column];
  }

  // The first `count` rows, `pitch` bytes apart. The bytes between them are unlike the border's.
  std::vector<std::uint8_t> rows(std::size_t count, std::size_t pitch) const;

  // The same picture as a single tile.
  Image flattened() const { return {size_, rows(size_.y, size_.x)}; }

 private:
  Extent size_;
  Extent tile_;
  std::vector<std::uint8_t> pixels_;
};

Image noise_image(Extent size, std::uint64_t seed = 1);
Image flat_image(Extent size, std::uint8_t grey);

}  // namespace gpucensus
