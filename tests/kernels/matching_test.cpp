// FAST, ORB and Hamming as one chain on the device.
#include <cmath>
#include <numbers>

#include "probe/workloads/vision/features.hpp"
#include "tests/kernels/device.hpp"

namespace gpucensus {
namespace {

// About the centre, with bilinear sampling.
Image rotated(const Image& in, double radians) {
  const double centre = (in.width() - 1) / 2.0;
  std::vector<std::uint8_t> pixels;
  for (int row = 0; row < in.height(); ++row) {
    for (int column = 0; column < in.width(); ++column) {
      const double x = centre + (column - centre) * std::cos(radians) + (row - centre) * std::sin(radians);
      const double y = centre - (column - centre) * std::sin(radians) + (row - centre) * std::cos(radians);
      const auto left = static_cast<int>(std::floor(x));
      const auto top = static_cast<int>(std::floor(y));
      const auto along = [&](int line) {
        return std::lerp(in.at(left, line), in.at(left + 1, line), x - left);
      };
      pixels.push_back(
          static_cast<std::uint8_t>(std::lround(std::lerp(along(top), along(top + 1), y - top))));
    }
  }
  return {in.size(), pixels};
}

struct Features {
  std::vector<Point> corners;
  DeviceArray<std::uint32_t> descriptors;
};

Features features_of(Workbench& bench, const Image& image) {
  const DeviceImage in(bench, image);
  const CornerFinder finder(bench, image.size());
  finder.launch(plan_named(bench, "fast9").variants.front(), in);
  const std::vector<Point> corners = finder.read();
  const Describer describer(bench, corners.size());
  describer.launch(plan_named(bench, "orb").variants.front(), in, finder.corners);
  bench.session().finish();
  return {corners, describer.descriptors};
}

TEST_CASE("matches between a photograph and a rotated copy recover the rotation" *
          doctest::test_suite("device")) {
  constexpr double kDegree = std::numbers::pi / 180;
  constexpr double kCentre = 255.5;
  constexpr std::uint32_t kFarthest = 40;  // bits
  Workbench bench = test_device().bench();
  const Features upright = features_of(bench, photograph());
  for (const double degrees : {17.0, 90.0, -140.0}) {
    const Features turned = features_of(bench, rotated(photograph(), degrees * kDegree));
    const DeviceArray<std::uint32_t> matches(bench, turned.corners.size());
    launch_matching(bench, plan_named(bench, "hamming").variants.front(), turned.descriptors,
                    upright.descriptors, matches);

    std::vector<double> angles;
    const std::vector<std::uint32_t> found = matches.read({0, matches.size()});
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] >> kMatchIndexBits > kFarthest) continue;
      const auto bearing = [&](Point point) {
        return std::atan2(point.y - kCentre, point.x - kCentre) / kDegree;
      };
      const Point source = upright.corners.at(found[i] % (1U << kMatchIndexBits));
      angles.push_back(std::remainder(bearing(turned.corners[i]) - bearing(source), 360));
    }
    CAPTURE(degrees);
    REQUIRE(angles.size() >= 100);
    CHECK(std::abs(median(angles) - degrees) < 0.3);
    const auto agreeing =
        std::ranges::count_if(angles, [&](double angle) { return std::abs(angle - degrees) < 2; });
    CHECK(2 * agreeing > std::ssize(angles));
  }
}

}  // namespace
}  // namespace gpucensus
