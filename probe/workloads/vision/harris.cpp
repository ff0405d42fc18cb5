// harris: a float response for every pixel.
#include "probe/workloads/vision/harris.hpp"

#include "probe/measure/measure.hpp"
#include "probe/workloads/filters/image_plan.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/scene.hpp"

namespace gpucensus {
namespace {

// The responses that are highest among their neighbours, and at least a hundredth of the highest of all.
std::vector<Point> peaks(const std::vector<float>& responses, Extent size) {
  const float threshold = std::max(std::ranges::max(responses) / 100, static_cast<float>(kHarrisTolerance));
  std::vector<Point> points;
  for (std::size_t y = 1; y + 1 < size.y; ++y) {
    for (std::size_t x = 1; x + 1 < size.x; ++x) {
      const float response = responses[y * size.x + x];
      bool highest = response >= threshold;
      for (std::size_t i = 0; highest && i < 9; ++i)
        highest = response >= responses[(y + i / 3 - 1) * size.x + x + i % 3 - 1];
      if (highest) points.push_back({static_cast<int>(x), static_cast<int>(y)});
    }
  }
  return points;
}

}  // namespace

double harris_response(const Image& in, int x, int y) {
  constexpr double kScale = 1.0 / (4 * 3 * 255) / (4 * 3 * 255);
  const auto window = in.window<2>(x, y);
  int xx = 0;
  int xy = 0;
  int yy = 0;
  for (const int at : {6, 7, 8, 11, 12, 13, 16, 17, 18}) {
    const std::uint8_t* p = &window[at];
    const int dx = p[-4] + 2 * p[1] + p[6] - p[-6] - 2 * p[-1] - p[4];
    const int dy = p[4] + 2 * p[5] + p[6] - p[-6] - 2 * p[-5] - p[-4];
    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  }
  const double trace = xx + yy;
  return (static_cast<double>(xx) * yy - static_cast<double>(xy) * xy - 0.04 * trace * trace) * kScale *
         kScale;
}

Plan plan_harris(Workbench& bench) {
  const auto load = [&bench](const Image& image) {
    const DeviceImage in(bench, image);
    const Plane<float> out(bench, image.size());
    Problem problem = image_problem(image, in);
    problem.launch = [=, &bench](const Variant& variant) {
      launch_grid(bench, variant, items_for(variant, out.extent),
                  {in.buffer(), in.width, in.height, in.pitch, out.buffer()});
    };
    out.hold_to(problem, std::bind_front(harris_response, image), kHarrisTolerance);
    problem.picture = [=] { return with_marks(image, peaks(out.pixels(), out.extent)); };
    return problem;
  };
  return image_plan(bench, {pixel_variants(bench, "harris"), load, scene_image, sizeof(float)});
}

}  // namespace gpucensus
