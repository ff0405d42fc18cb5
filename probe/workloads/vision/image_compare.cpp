// image_compare: how far a picture is from a slightly damaged copy.
#include "probe/workloads/vision/image_compare.hpp"

#include <cmath>

#include "probe/measure/random.hpp"
#include "probe/workloads/filters/image_plan.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/scene.hpp"

namespace gpucensus {
namespace {

Image damaged(const Image& image) {
  const std::vector<std::uint8_t> damage = random_values<std::uint8_t>(1, 32);
  std::vector<std::uint8_t> pixels(image.tile_pixels().begin(), image.tile_pixels().end());
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] ^= damage[i % kPeriod];
  // One pixel differs far more than the rest, so that a kernel that misses it gives the wrong maximum.
  pixels[std::min(image.tile().x, image.size().x) - 1] ^= 0x80;
  return {image.size(), image.tile(), pixels};
}

}  // namespace

double Difference::psnr_decibels(Extent size) const {
  return 10 * std::log10(255.0 * 255.0 * static_cast<double>(size.area()) / static_cast<double>(squares));
}

Difference difference_of(const Image& a, const Image& b) {
  const Extent tile = a.tile();
  const bool repeats = tile != a.size();
  Difference difference;
  for (std::size_t y = 0; y < std::min(tile.y, a.size().y); ++y) {
    for (std::size_t x = 0; x < std::min(tile.x, a.size().x); ++x) {
      const std::uint32_t apart = std::abs(a.tile_pixels()[y * tile.x + x] - b.tile_pixels()[y * tile.x + x]);
      difference.largest = std::max(difference.largest, apart);
      difference.squares += apart * apart * (repeats ? a.occurrences(x, y) : 1);
    }
  }
  return difference;
}

Plan plan_image_compare(Workbench& bench) {
  const auto load = [&bench](const Image& image) {
    const Image copy = damaged(image);
    const DeviceImage in(bench, image);
    const DeviceImage other(bench, copy);
    const DeviceArray<std::uint32_t> totals(bench, 3);
    Problem problem = image_problem(image, in);
    problem.inputs.push_back(other);
    problem.outputs = {totals};
    problem.launch = [=, &bench](const Variant& variant) {
      launch_line(bench, sibling(variant, "clear"), 1, {totals.buffer()});
      launch_grid(bench, variant, items_for(variant, image.size()),
                  {in.buffer(), in.width, in.height, in.pitch, other.buffer(), totals.buffer()});
    };
    problem.verify = [=](const Variant&) {
      const std::vector<std::uint32_t> words = totals.read({0, 3});
      const Difference got{words[0], std::uint64_t{words[2]} << 32 | words[1]};
      const Difference expected = difference_of(image, copy);
      if (got.largest != expected.largest)
        fail_wrong("the largest difference", got.largest, expected.largest);
      if (got.squares != expected.squares)
        fail_wrong("the PSNR", got.psnr_decibels(image.size()), expected.psnr_decibels(image.size()));
    };
    problem.time_reference = [=] {
      return time_each(1, [&](std::size_t) { return difference_of(image, copy); });
    };
    return problem;
  };
  return image_plan(bench, {pixel_variants(bench, "image_compare"), load, scene_image});
}

}  // namespace gpucensus
