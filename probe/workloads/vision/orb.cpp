// orb: an oriented 256-bit descriptor for each corner. It is all integers, so the check is exact.
#include <cmath>
#include <numbers>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/features.hpp"

namespace gpucensus {
namespace {

constexpr int kReach = 15;
constexpr std::size_t kDirections = 32;
constexpr std::size_t kBits = 32 * kDescriptorWords;
constexpr int kUnit = 1024;

struct Steering {
  std::vector<std::int32_t> directions;  // x and y of each, kUnit long
  std::vector<std::int8_t> pattern;      // for each direction and bit, x and y of two pixels
};

Steering make_steering() {
  Random random(1);
  std::vector<Point> upright;
  while (upright.size() < 2 * kBits) {
    const Point point{random.between(-7, 7) + random.between(-7, 7),
                      random.between(-7, 7) + random.between(-7, 7)};
    if (point.x * point.x + point.y * point.y < (kReach - 1) * (kReach - 1)) upright.push_back(point);
  }
  Steering steering;
  for (std::size_t i = 0; i < kDirections; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / kDirections;
    const auto cosine = static_cast<int>(std::lround(kUnit * std::cos(angle)));
    const auto sine = static_cast<int>(std::lround(kUnit * std::sin(angle)));
    steering.directions.insert(steering.directions.end(), {cosine, sine});
    for (const auto [x, y] : upright) {
      for (const int turned : {x * cosine - y * sine, x * sine + y * cosine}) {
        steering.pattern.push_back(static_cast<std::int8_t>((turned + kUnit / 2) >> 10));
      }
    }
  }
  return steering;
}

const Steering& steering() {
  static const Steering tables = make_steering();
  return tables;
}

Descriptor reference(const Image& in, Point corner) {
  constexpr int kSide = 2 * kReach + 1;
  const auto patch = in.window<kReach>(corner.x, corner.y);
  const auto at = [&](int dx, int dy) { return patch[(dy + kReach) * kSide + dx + kReach]; };
  Point moment{0, 0};
  for (int dy = -kReach; dy <= kReach; ++dy) {
    for (int dx = -kReach; dx <= kReach; ++dx) {
      if (dx * dx + dy * dy > kReach * kReach) continue;
      moment = {moment.x + dx * at(dx, dy), moment.y + dy * at(dx, dy)};
    }
  }
  const auto& [directions, pattern] = steering();
  std::array<int, kDirections> along{};
  for (std::size_t i = 0; i < kDirections; ++i)
    along[i] = moment.x * directions[2 * i] + moment.y * directions[2 * i + 1];
  const std::int8_t* pair = &pattern[(std::ranges::max_element(along) - along.begin()) * kBits * 4];
  Descriptor descriptor{};
  for (std::size_t bit = 0; bit < kBits; ++bit, pair += 4) {
    descriptor[bit / 32] |= std::uint32_t{at(pair[0], pair[1]) < at(pair[2], pair[3])} << bit % 32;
  }
  return descriptor;
}

// The scene's corners, wherever its tile recurs in a frame.
std::vector<std::uint32_t> frame_corners(const Image& frame) {
  const Point tile{static_cast<int>(kSceneTile.x), static_cast<int>(kSceneTile.y)};
  const std::vector<Point> in_tile = fast9_corners(frame, {0, 0}, tile);
  std::vector<std::uint32_t> corners;
  for (int top = 0; top < frame.height(); top += tile.y) {
    for (int left = 0; left < frame.width(); left += tile.x) {
      for (const auto [x, y] : in_tile) {
        if (left + x < frame.width() && top + y < frame.height())
          corners.push_back(pack_point({left + x, top + y}));
      }
    }
  }
  return corners;
}

Problem orb_problem(Workbench& bench, const Image& frame, const std::vector<std::uint32_t>& places,
                    std::size_t count) {
  const DeviceImage in(bench, frame);
  const DeviceArray<std::uint32_t> corners(bench, count, places);
  const Describer describer(bench, count);
  const auto describe = [=](std::size_t corner) {
    return reference(frame, unpack_point(places[corner % places.size()]));
  };
  Problem problem{.work = static_cast<double>(count),
                  .size = std::to_string(count) + " corners",
                  .launch = [=](const Variant& variant) { describer.launch(variant, in, corners); },
                  .outputs = {describer.descriptors},
                  .inputs = {in, corners}};
  problem.verify = [=](const Variant&) { describer.descriptors.expect_records(count, describe); };
  problem.time_reference = [=] { return time_each(count, describe); };
  return problem;
}

}  // namespace

Describer::Describer(Workbench& bench, std::size_t count)
    : descriptors(bench, count * kDescriptorWords),
      bench_(&bench),
      pattern_(bench, steering().pattern),
      directions_(bench, steering().directions) {}

void Describer::launch(const Variant& variant, const DeviceImage& in,
                       const DeviceArray<std::uint32_t>& corners) const {
  const std::size_t count = descriptors.size() / kDescriptorWords;
  if (count == 0) return;
  launch_line(*bench_, variant, count * variant.shape.x,
              {in.buffer(), in.width, in.height, in.pitch, corners.buffer(), u32(count), pattern_.buffer(),
               directions_.buffer(), descriptors.buffer()});
}

Plan plan_orb(Workbench& bench) {
  Plan plan{.variants = variants_of(bench, "orb", {{{128}, {64}}, {16}}),
            .check_amount = 67,
            .sizing = {64, bench.array_budget_bytes() / sizeof(Descriptor)}};
  std::erase_if(plan.variants, [](const Variant& variant) { return variant.group.x < variant.shape.x; });
  require_some(plan.variants);
  const Image frame = scene_image(kFrame).flattened();
  const std::vector<std::uint32_t> places = frame_corners(frame);
  plan.load = std::bind_front(orb_problem, std::ref(bench), frame, places);
  plan.load_job = std::bind_front(plan.load, places.size());
  return plan;
}

}  // namespace gpucensus
