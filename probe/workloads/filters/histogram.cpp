// histogram: how often each grey level occurs.
#include "probe/measure/measure.hpp"
#include "probe/workloads/filters/filter.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kBins = 256;

std::vector<std::uint32_t> reference(const Image& image) {
  std::vector<std::uint32_t> bins(kBins);
  const Extent tile = image.tile();
  if (tile == image.size()) {
    for (const std::uint8_t grey : image.tile_pixels()) ++bins[grey];
    return bins;
  }
  for (std::size_t i = 0; i < tile.area(); ++i) {
    bins[image.tile_pixels()[i]] += static_cast<std::uint32_t>(image.occurrences(i % tile.x, i / tile.x));
  }
  return bins;
}

// Black bars on white, one column for each grey level.
Image chart(const std::vector<std::uint32_t>& bins) {
  constexpr Extent kSize{kBins, 128};
  const std::uint64_t tallest = std::ranges::max(bins);
  std::vector<std::uint8_t> pixels(kSize.area());
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = bins[i % kBins] * std::uint64_t{kSize.y} > (kSize.y - 1 - i / kBins) * tallest ? 0 : 255;
  }
  return {kSize, pixels};
}

Problem histogram_problem(Workbench& bench, const Image& image) {
  const DeviceImage in(bench, image);
  const DeviceArray<std::uint32_t> bins(bench, kBins);
  Problem problem = image_problem(image, in);
  problem.outputs = {bins};
  problem.launch = [=, &bench](const Variant& variant) {
    // With fewer, clearing and merging its bins would be most of a group's work.
    constexpr std::size_t kLeastPixelsPerGroup = 16384;
    const std::size_t groups =
        std::min(variant.shape.y * bench.limits().compute_units, divide_up(in.size(), kLeastPixelsPerGroup));
    launch_line(bench, sibling(variant, "clear"), kBins, {bins.buffer()});
    launch_line(bench, variant, groups * variant.group.x,
                {in.buffer(), in.width, in.height, in.pitch, bins.buffer()});
  };
  problem.verify = [=](const Variant&) {
    bins.expect(kBins, [expected = reference(image)](std::size_t bin) { return expected[bin]; });
  };
  problem.time_reference = [=] { return time_each(1, [&](std::size_t) { return reference(image); }); };
  problem.picture = [=] { return chart(bins.read({0, kBins})); };
  return problem;
}

}  // namespace

Plan plan_histogram(Workbench& bench) {
  const std::vector<Extent> gpu_groups{{512}, {256}, {128}};
  std::vector<Variant> variants = plain_variants(bench, "histogram", {gpu_groups, {64}});
  add_tuned_variants(variants, bench, "histogram", {gpu_groups, {1}});
  require_some(variants);
  Plan plan = image_plan(bench, {variants, std::bind_front(histogram_problem, std::ref(bench))});
  plan.annotate = [&bench](const Variant& variant, std::size_t amount, Result& result) {
    // A flat image can be many times slower, since items collide on one bin. So its size is fitted anew.
    Problem flat;
    fit({1, amount}, std::max(amount / 64, std::min(amount, kSmallestPixels)), [&](std::size_t pixels) {
      flat = {};
      flat = histogram_problem(bench, flat_image(image_size_for(bench, pixels), 128));
      const auto run = [&](int repeats) { return time_batch(bench, flat, variant, repeats); };
      return step_time(run, 4 * bench.round_trip());
    });
    result.metrics["flat"] = in_unit(Unit::megapixels, side_rate(bench, flat, variant));
  };
  return plan;
}

}  // namespace gpucensus
