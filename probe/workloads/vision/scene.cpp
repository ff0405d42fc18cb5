// Paints the scene and the marks.
#include "probe/workloads/vision/scene.hpp"

#include "probe/measure/random.hpp"

namespace gpucensus {
namespace {

std::vector<std::uint8_t> paint_tile() {
  constexpr int kBlocks = 260;
  constexpr auto kWidth = static_cast<int>(kSceneTile.x);
  constexpr auto kHeight = static_cast<int>(kSceneTile.y);
  Random random(1);
  std::vector<std::uint8_t> pixels(kSceneTile.area(), 128);
  for (int block = 0; block < kBlocks; ++block) {
    const Point centre{random.between(0, kWidth - 1), random.between(0, kHeight - 1)};
    const Point side{random.between(5, 22),
                     random.between(-22, 22)};    // from the centre to the middle of a side
    const int percent = random.between(30, 100);  // the other side, relative to that
    const auto grey = static_cast<std::uint8_t>(random.between(8, 247));
    const int square = side.x * side.x + side.y * side.y;
    const int reach = side.x + std::abs(side.y);
    for (int dy = -reach; dy <= reach; ++dy) {
      for (int dx = -reach; dx <= reach; ++dx) {
        if (std::abs(dx * side.x + dy * side.y) <= square &&
            100 * std::abs(dy * side.x - dx * side.y) <= percent * square) {
          pixels[(centre.y + dy + kHeight) % kHeight * kWidth + (centre.x + dx + kWidth) % kWidth] = grey;
        }
      }
    }
  }
  for (std::uint8_t& pixel : pixels) pixel = static_cast<std::uint8_t>(pixel + random.between(-3, 3));
  return pixels;
}

}  // namespace

Image scene_image(Extent size) {
  static const std::vector<std::uint8_t> tile = paint_tile();
  return {size, kSceneTile, tile};
}

Image with_marks(const Image& image, const std::vector<Point>& points) {
  constexpr int kRing = 4;
  std::vector<std::uint8_t> pixels = image.rows(image.size().y, image.size().x);
  for (const Point point : points) {
    for (int y = std::max(point.y - kRing, 0); y <= std::min(point.y + kRing, image.height() - 1); ++y) {
      for (int x = std::max(point.x - kRing, 0); x <= std::min(point.x + kRing, image.width() - 1); ++x) {
        const int ring = std::max(std::abs(x - point.x), std::abs(y - point.y));
        if (ring >= kRing - 1) pixels[y * image.size().x + x] = ring == kRing ? 0 : 255;
      }
    }
  }
  return {image.size(), pixels};
}

}  // namespace gpucensus
