// Loads, launches and checks a filter.
#include "probe/workloads/filters/filter.hpp"

#include "probe/measure/measure.hpp"

namespace gpucensus {

void expect_picture(Problem& problem, const Plane<std::uint8_t>& out,
                    const std::function<int(int x, int y)>& reference, int tolerance) {
  problem.outputs = {out};
  problem.verify = [=](const Variant&) { out.expect_pixels(reference, tolerance); };
  problem.picture = [=] { return Image(out.extent, out.pixels()); };
  problem.time_reference = [=] {
    std::vector<std::uint8_t> row(out.extent.x);
    return time_in_parts(out.extent.y, [&](std::size_t y) {
      for (std::size_t x = 0; x < row.size(); ++x) {
        row[x] = static_cast<std::uint8_t>(reference(static_cast<int>(x), static_cast<int>(y)));
      }
    });
  };
}

Plan filter_plan(Workbench& bench, const Filter& filter) {
  const auto load = [&bench, filter](const Image& image) {
    const DeviceImage in(bench, image);
    const Plane<std::uint8_t> out(bench, image.size());
    const DeviceArray<float> weights(bench, filter.weights);
    Problem problem = image_problem(image, in);
    problem.launch = [=, &bench](const Variant& variant) {
      const Extent items = items_for(variant, out.extent);
      if (weights.size() == 0) {
        launch_grid(bench, variant, items, {in.buffer(), in.width, in.height, in.pitch, out.buffer()});
      } else {
        launch_grid(bench, variant, items,
                    {in.buffer(), in.width, in.height, in.pitch, out.buffer(), weights.buffer()});
      }
    };
    const auto reference = [source = std::make_shared<Image>(image), filter](int x, int y) {
      return filter.reference(*source, x, y);
    };
    expect_picture(problem, out, reference, filter.tolerance);
    return problem;
  };
  return image_plan(bench, {pixel_variants(bench, filter.name), load});
}

}  // namespace gpucensus
