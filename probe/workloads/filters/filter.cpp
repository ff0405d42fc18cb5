// Loads, launches and checks a filter.
#include "probe/workloads/filters/filter.hpp"

namespace gpucensus {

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
    const auto reference = [=](int x, int y) { return filter.reference(image, x, y); };
    out.hold_to(problem, reference, filter.tolerance);
    return problem;
  };
  return image_plan(bench, {pixel_variants(bench, filter.name), load});
}

}  // namespace gpucensus
