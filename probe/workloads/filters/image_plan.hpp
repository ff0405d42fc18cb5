// What every workload on an image shares: its sizes, its variants, and its layout on the device.
#pragma once

#include "probe/measure/plan.hpp"

namespace gpucensus {

inline constexpr Extent kFrame{1920, 1080};

// Rows start at multiples of 16 bytes.
constexpr std::size_t pitch_of(Extent size) { return round_up(size.x, 16); }

// An image on the device.
struct DeviceImage : DeviceArray<std::uint8_t> {
  DeviceImage(Workbench& bench, const Image& image);

  std::int32_t width;
  std::int32_t height;
  std::uint32_t pitch;
};

// An output with one element for each pixel, and room for the whole strips and rows that items write.
template <class T>
struct Plane : DeviceArray<T> {
  Plane(Workbench& bench, Extent plane_size)
      : DeviceArray<T>(bench, pitch_of(plane_size) * round_up(plane_size.y, 64)), extent(plane_size) {}

  // Throws unless each pixel is within `tolerance` of `expected(x, y)`.
  void expect_pixels(const std::function<double(int, int)>& expected, double tolerance) const;
  std::vector<T> pixels() const;

  Extent extent;
};

// The variants of a kernel file that includes pixels.h, in each layout that may suit the device.
std::vector<Variant> pixel_variants(Workbench& bench, const std::string& name,
                                    const GroupSizes& groups = kImageGroups);

// One item for each patch of the variant's shape.
Extent items_for(const Variant& variant, Extent size);

// `work` and `size`, and the input as the thing to upload. The caller adds the rest.
Problem image_problem(const Image& image, const DeviceImage& input);

struct ImageWorkload {
  std::vector<Variant> variants;
  std::function<Problem(const Image&)> load;
  std::function<Image(Extent)> input = [](Extent size) { return noise_image(size); };
  std::size_t bytes_per_pixel = 1;  // of its largest array
};

// A plan whose amount is a number of pixels.
Plan image_plan(Workbench& bench, ImageWorkload workload);

// The size that an amount stands for.
Extent image_size_for(const Workbench& bench, std::size_t amount);

}  // namespace gpucensus
