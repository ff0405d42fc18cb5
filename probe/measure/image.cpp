// Lays images out in rows, and makes the plainest test images.
#include "probe/measure/image.hpp"

#include "probe/measure/random.hpp"

namespace gpucensus {

std::vector<std::uint8_t> Image::rows(std::size_t count, std::size_t pitch) const {
  std::vector<std::uint8_t> bytes(count * pitch);
  for (std::size_t y = 0; y < count; ++y) {
    std::uint8_t* row = &bytes[y * pitch];
    for (std::size_t x = 0; x < size_.x; x += tile_.x) {
      std::copy_n(&pixels_[y % tile_.y * tile_.x], std::min(tile_.x, size_.x - x), row + x);
    }
    std::fill(row + size_.x, row + pitch, row[size_.x - 1] ^ 0x80);
  }
  return bytes;
}

Image noise_image(Extent size, std::uint64_t seed) {
  constexpr Extent kTile{1021, 61};
  return {size, kTile, random_values<std::uint8_t>(seed, 256, kTile.area())};
}

Image flat_image(Extent size, std::uint8_t grey) {
  return {size, {size.x, 1}, std::vector<std::uint8_t>(size.x, grey)};
}

}  // namespace gpucensus
