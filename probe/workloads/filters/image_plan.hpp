// What every workload on an image shares: its sizes, its variants, and its layout on the device.
#pragma once

#include "probe/measure/measure.hpp"

namespace gpucensus {

inline constexpr Extent kFrame{1920, 1080};
inline constexpr std::size_t kSmallestPixels = std::size_t{1} << 14;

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

  // Makes this the problem's output: each pixel must be within `tolerance` of `reference(x, y)`.
  template <class Reference>
  void hold_to(Problem& problem, Reference reference, double tolerance) const {
    problem.outputs = {*this};
    problem.verify = [=, *this](const Variant&) { expect_pixels(reference, tolerance); };
    problem.time_reference = [=, size = extent] {
      std::vector<T> row(size.x);
      return time_in_parts(size.y, [&](std::size_t y) {
        for (std::size_t x = 0; x < size.x; ++x)
          row[x] = static_cast<T>(reference(static_cast<int>(x), static_cast<int>(y)));
      });
    };
    if constexpr (sizeof(T) == 1) problem.picture = [*this] { return Image(extent, pixels()); };
  }

  void expect_pixels(const std::function<double(int, int)>& expected, double tolerance) const;
  std::vector<T> pixels() const;

  Extent extent;
};

// The plain shape of an image kernel, and its tuned shapes in each layout of pixels.h that may suit the
// device.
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
  std::size_t most_pixels = std::size_t{1} << 28;
};

// A plan whose amount is a number of pixels.
Plan image_plan(Workbench& bench, ImageWorkload workload);

// The size that an amount stands for.
Extent image_size_for(const Workbench& bench, std::size_t amount);

}  // namespace gpucensus
