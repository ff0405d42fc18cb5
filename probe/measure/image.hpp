// 8-bit grey images on the host. A large test image is a small tile, repeated.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

inline constexpr std::size_t kLongestImageSide = 32768;

// Copies share their pixels.
class Image {
 public:
  Image(Extent size, std::vector<std::uint8_t> pixels) : Image(size, size, std::move(pixels)) {}
  Image(Extent size, Extent tile, std::vector<std::uint8_t> pixels)
      : size_(size),
        tile_(tile),
        storage_(std::make_shared<const std::vector<std::uint8_t>>(std::move(pixels))),
        pixels_(*storage_) {}

  Extent size() const { return size_; }
  int width() const { return static_cast<int>(size_.x); }
  int height() const { return static_cast<int>(size_.y); }
  Extent tile() const { return tile_; }
  std::span<const std::uint8_t> tile_pixels() const { return pixels_; }

  // Borders are replicated.
  std::uint8_t at(int x, int y) const {
    std::size_t column = std::clamp(x, 0, width() - 1);
    std::size_t row = std::clamp(y, 0, height() - 1);
    if (column >= tile_.x) column %= tile_.x;
    if (row >= tile_.y) row %= tile_.y;
    return pixels_[row * tile_.x + column];
  }

  // The pixels around x,y, row by row.
  template <int Radius>
  auto window(int x, int y) const {
    constexpr int kSide = 2 * Radius + 1;
    std::array<std::uint8_t, kSide * kSide> values;
    const bool inside = x >= Radius && y >= Radius &&
                        x + Radius < std::min(width(), static_cast<int>(tile_.x)) &&
                        y + Radius < std::min(height(), static_cast<int>(tile_.y));
    for (int row = 0; row < kSide; ++row) {
      std::uint8_t* to = &values[row * kSide];
      if (inside) {
        std::memcpy(to, &pixels_[(y + row - Radius) * tile_.x + x - Radius], kSide);
      } else {
        for (int column = 0; column < kSide; ++column) to[column] = at(x + column - Radius, y + row - Radius);
      }
    }
    return values;
  }

  // How often the tile's pixel x,y occurs in the image.
  std::uint64_t occurrences(std::size_t x, std::size_t y) const {
    return std::uint64_t{(size_.x + tile_.x - 1 - x) / tile_.x} * ((size_.y + tile_.y - 1 - y) / tile_.y);
  }

  // The first `count` rows, `pitch` bytes apart. The padding differs from the last pixel, so that a kernel
  // that reads it is found out.
  std::vector<std::uint8_t> rows(std::size_t count, std::size_t pitch) const;

  // The same picture as a single tile.
  Image flattened() const { return {size_, rows(size_.y, size_.x)}; }

 private:
  Extent size_;
  Extent tile_;
  std::shared_ptr<const std::vector<std::uint8_t>> storage_;
  std::span<const std::uint8_t> pixels_;
};

Image noise_image(Extent size, std::uint64_t seed = 1);
Image flat_image(Extent size, std::uint8_t grey);

}  // namespace gpucensus
