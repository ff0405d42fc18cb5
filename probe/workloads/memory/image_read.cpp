// image_read: reads of 16-byte texels through the texture path.
#include <bit>
#include <cmath>

#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_image_read(Workbench& bench) {
  static constexpr std::size_t kChannels = 4;
  static constexpr std::size_t kFewestRows = 8;
  const std::optional<Extent> largest = bench.limits().texture;
  if (!largest) throw Failure(Status::unsupported, "the device has no images");
  Plan plan = streaming_plan(bench, "image_read", {{{32, 4}, {16, 8}, {128, 1}}, {32}});
  const std::size_t side = std::bit_floor(std::min({largest->x, largest->y, std::size_t{16384}}));
  plan.sizing.largest = std::min(plan.sizing.largest, side * side * kChannels);
  plan.load = [&bench, values = random_values<std::uint32_t>(1, 1U << 31)](std::size_t count) {
    const std::size_t texel_count = count / kChannels;
    const std::size_t width = std::bit_floor(static_cast<std::size_t>(std::sqrt(texel_count)));
    const Extent size{width, texel_count / width};
    const std::shared_ptr<Texture> texture =
        bench.session().make_texture(size, *DeviceArray<std::uint32_t>(bench, count, values).buffer());
    const DeviceArray<std::uint32_t> sums(bench, texel_count / kFewestRows);
    Problem problem{.work = static_cast<double>(count * sizeof(std::uint32_t)),
                    .size = std::to_string(size.x) + "x" + std::to_string(size.y),
                    .outputs = {sums}};
    problem.launch = [=, &bench](const Variant& variant) {
      const Extent items{size.x, size.y / variant.shape.y};
      launch_grid(bench, variant, items, {texture.get(), sums.buffer(), u32(items.x), u32(items.y)});
    };
    problem.verify = [=](const Variant& variant) {
      const std::size_t rows = variant.shape.y;
      sums.expect(texel_count / rows, [&](std::size_t item) {
        std::uint32_t sum = 0;
        for (std::size_t i = 0; i < rows * kChannels; ++i) {
          const std::size_t texel = (item / width * rows + i / kChannels) * width + item % width;
          sum += values[(texel * kChannels + i % kChannels) % kPeriod];
        }
        return sum;
      });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
