// The stages of feature matching: corners, their descriptors, and nearest descriptors. Each is a workload of
// its own, and each takes the one before's output as it lies on the device.
#pragma once

#include <array>

#include "probe/workloads/filters/image_plan.hpp"
#include "probe/workloads/vision/scene.hpp"

namespace gpucensus {

// On the device, a corner is one word.
constexpr std::uint32_t pack_point(Point point) {
  return static_cast<std::uint32_t>(point.y << 16 | point.x);
}
constexpr Point unpack_point(std::uint32_t word) {
  return {static_cast<int>(word & 0xFFFF), static_cast<int>(word >> 16)};
}

// The reference: the corners of a part of an image, row by row.
std::vector<Point> fast9_corners(const Image& in, Point first, Point end);

class CornerFinder {
 public:
  CornerFinder(Workbench& bench, Extent size);
  void launch(const Variant& variant, const DeviceImage& in) const;
  void poison() const;
  std::vector<Point> read() const;  // in no particular order

  DeviceArray<std::uint32_t> corners;
  DeviceArray<std::uint32_t> count;

 private:
  Workbench* bench_;
  Plane<std::uint8_t> strengths_;
};

inline constexpr std::size_t kDescriptorWords = 8;
using Descriptor = std::array<std::uint32_t, kDescriptorWords>;

class Describer {
 public:
  Describer(Workbench& bench, std::size_t count);
  void launch(const Variant& variant, const DeviceImage& in, const DeviceArray<std::uint32_t>& corners) const;

  DeviceArray<std::uint32_t> descriptors;

 private:
  Workbench* bench_;
  DeviceArray<std::int8_t> pattern_;
  DeviceArray<std::int32_t> directions_;
};

// A match is the distance times 2^20, plus the index of the first candidate at that distance.
inline constexpr int kMatchIndexBits = 20;
void launch_matching(Workbench& bench, const Variant& variant, const DeviceArray<std::uint32_t>& queries,
                     const DeviceArray<std::uint32_t>& candidates, const DeviceArray<std::uint32_t>& matches);

}  // namespace gpucensus
