// resize: bilinear, with pixel centres at half-pixel positions.
#include <cmath>

#include "probe/workloads/filters/filter.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

// Where output pixel `index` lies among the source's, along one side.
double source_of(std::size_t index, std::size_t from, std::size_t to) {
  const double position =
      (static_cast<double>(index) + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5;
  return std::clamp(position, 0.0, static_cast<double>(from - 1));
}

int reference(const Image& in, Extent target, int x, int y) {
  const double across = source_of(x, in.size().x, target.x);
  const double down = source_of(y, in.size().y, target.y);
  const auto left = static_cast<int>(across);
  const auto top = static_cast<int>(down);
  const auto along = [&](int row) {
    return in.at(left, row) + (across - left) * (in.at(left + 1, row) - in.at(left, row));
  };
  return nearest_grey(along(top) + (down - top) * (along(top + 1) - along(top)));
}

// The table that resize.cl takes, padded for all that its items write. No second source is past the border.
std::vector<std::uint32_t> sources(std::size_t from, std::size_t to) {
  std::vector<std::uint32_t> table(round_up(to, 64));
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double position = source_of(i, from, to);
    const std::size_t first =
        std::min(static_cast<std::size_t>(position), std::max<std::size_t>(from, 2) - 2);
    table[i] = u32(first * 4096 + std::lround((position - static_cast<double>(first)) * 2048));
  }
  return table;
}

}  // namespace

Plan plan_resize(Workbench& bench) {
  const auto load = [&bench](const Image& image) {
    const Extent from = image.size();
    const Extent to = bench.settings().resize_to.value_or(
        Extent{std::max<std::size_t>(from.x * 2 / 3, 1), std::max<std::size_t>(from.y * 2 / 3, 1)});
    const DeviceImage in(bench, image);
    const Plane<std::uint8_t> out(bench, to);
    const DeviceArray<std::uint32_t> columns(bench, sources(from.x, to.x));
    const DeviceArray<std::uint32_t> lines(bench, sources(from.y, to.y));
    Problem problem = image_problem(image, in);
    problem.launch = [=, &bench](const Variant& variant) {
      launch_grid(bench, variant, items_for(variant, to),
                  {in.buffer(), in.pitch, in.height, columns.buffer(), lines.buffer(), out.buffer(),
                   u32(pitch_of(to)), u32(to.y)});
    };
    out.hold_to(problem, [=](int x, int y) { return reference(image, to, x, y); }, 1);
    return problem;
  };
  return image_plan(bench, {variants_of(bench, "resize", kImageGroups), load});
}

}  // namespace gpucensus
