// fast9: the list of FAST corners, after non-maximum suppression.
#include <fmt/core.h>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/features.hpp"

namespace gpucensus {
namespace {

constexpr int kThreshold = 20;
constexpr int kRadius = 3;
constexpr int kArc = 9;

// The most by which a whole arc is brighter or darker than the centre; 0 if that does not pass the threshold.
int strength(const Image& in, int x, int y) {
  if (x < kRadius || y < kRadius || x >= in.width() - kRadius || y >= in.height() - kRadius) return 0;
  constexpr int kAcross[] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
  const int centre = in.at(x, y);
  const auto step = [&](int place) {
    return in.at(x + kAcross[place % 16], y + kAcross[(place + 12) % 16]) - centre;
  };
  // Every arc holds one of any two opposite places.
  for (const int place : {0, 4}) {
    if (std::abs(step(place)) <= kThreshold && std::abs(step(place + 8)) <= kThreshold) return 0;
  }
  std::array<int, 16 + kArc> steps{};
  for (int place = 0; place < std::ssize(steps); ++place)
    steps[place] = place < 16 ? step(place) : steps[place - 16];
  int best = 0;
  for (int first = 0; first < 16; ++first) {
    const auto [least, most] = std::ranges::minmax(std::span(steps).subspan(first, kArc));
    best = std::max({best, least, -most});
  }
  return best > kThreshold ? best : 0;
}

bool is_corner(const Image& in, int x, int y) {
  const int own = strength(in, x, y);
  for (int i = 0; own != 0 && i < 9; ++i) {
    if (i != 4 && strength(in, x + i % 3 - 1, y + i / 3 - 1) >= own) return false;
  }
  return own != 0;
}

struct Patch {
  Point first;
  Point end;
  bool holds(Point point) const {
    return point.x >= first.x && point.x < end.x && point.y >= first.y && point.y < end.y;
  }
};

// All of a small image; else patches from its top left corner to its bottom right, with others at random
// between.
std::vector<Patch> patches_to_check(const Settings& settings, const Image& image) {
  constexpr int kPatches = 16;
  if (runs_to_check(settings, image.size().area()).size() == 1)
    return {{{0, 0}, {image.width(), image.height()}}};
  const Point size{std::min(image.width(), 96), std::min(image.height(), 32)};
  Random random(image.size().area());
  std::vector<Patch> patches;
  for (int i = 0; i < kPatches; ++i) {
    const int room = image.width() - size.x;
    const Point first{i == 0              ? 0
                      : i == kPatches - 1 ? room
                                          : random.between(0, room),
                      (image.height() - size.y) * i / (kPatches - 1)};
    patches.push_back({first, {first.x + size.x, first.y + size.y}});
  }
  return patches;
}

void expect_corners(const Settings& settings, const Image& image, const std::vector<Point>& listed) {
  for (const Patch& patch : patches_to_check(settings, image)) {
    std::vector<Point> found;
    std::ranges::copy_if(listed, std::back_inserter(found), [&](Point point) { return patch.holds(point); });
    std::vector<Point> expected = fast9_corners(image, patch.first, patch.end);
    std::ranges::sort(found);
    std::ranges::sort(expected);
    if (found != expected) {
      throw Failure(
          Status::wrong,
          fmt::format("the {} corners listed between {},{} and {},{} are not the {} that are there",
                      found.size(), patch.first.x, patch.first.y, patch.end.x, patch.end.y, expected.size()));
    }
  }
  for (const Point point : listed) {
    if (point.x >= image.width() || point.y >= image.height())
      throw Failure(Status::wrong, "a listed corner is outside the image");
  }
}

}  // namespace

std::vector<Point> fast9_corners(const Image& in, Point first, Point end) {
  std::vector<Point> corners;
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      if (is_corner(in, x, y)) corners.push_back({x, y});
    }
  }
  return corners;
}

// No two corners touch, so a quarter of the pixels is the most that there can be.
CornerFinder::CornerFinder(Workbench& bench, Extent size)
    : corners(bench, divide_up(size.area(), 4)), count(bench, 1), bench_(&bench), strengths_(bench, size) {}

void CornerFinder::launch(const Variant& variant, const DeviceImage& in) const {
  const Extent size = strengths_.extent;
  launch_line(*bench_, sibling(variant, "clear"), 1, {count.buffer()});
  launch_grid(*bench_, variant, items_for(variant, size),
              {in.buffer(), in.width, in.height, in.pitch, strengths_.buffer()});
  launch_grid(*bench_, sibling(variant, "list"), {divide_up(size.x, 16), divide_up(size.y, 2)},
              {strengths_.buffer(), in.width, in.height, in.pitch, corners.buffer(), count.buffer()});
}

void CornerFinder::poison() const {
  strengths_.poison();
  corners.poison();
  count.poison();
}

std::vector<Point> CornerFinder::read() const {
  const std::size_t listed = count.read({0, 1})[0];
  if (listed > corners.size())
    throw Failure(Status::wrong, "the count of corners is more than the image can hold");
  std::vector<Point> points(listed);
  std::ranges::transform(corners.read({0, listed}), points.begin(), unpack_point);
  return points;
}

Plan plan_fast9(Workbench& bench) {
  const auto load = [&bench](const Image& image) {
    const DeviceImage in(bench, image);
    const CornerFinder finder(bench, image.size());
    Problem problem = image_problem(image, in);
    problem.outputs = {finder.corners, finder.count};
    problem.reset = [=](const Variant&) { finder.poison(); };
    problem.launch = [=](const Variant& variant) { finder.launch(variant, in); };
    problem.verify = [=, &bench](const Variant&) { expect_corners(bench.settings(), image, finder.read()); };
    problem.time_reference = [=] {
      std::vector<Point> found;
      return time_in_parts(image.size().y, [&](std::size_t row) {
        const auto y = static_cast<int>(row);
        found = fast9_corners(image, {0, y}, {image.width(), y + 1});
      });
    };
    problem.picture = [=] { return with_marks(image, finder.read()); };
    return problem;
  };
  // Smaller than other images, so that the list is quick to read back whole.
  return image_plan(bench, {pixel_variants(bench, "fast9"), load, scene_image, 1, std::size_t{1} << 26});
}

}  // namespace gpucensus
