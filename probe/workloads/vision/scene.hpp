// A test picture that looks like real work to a corner detector, and corners drawn on a picture.
#pragma once

#include "probe/measure/image.hpp"

namespace gpucensus {

struct Point {
  int x;
  int y;
  auto operator<=>(const Point&) const = default;
};

// Overlapping tilted blocks with a little sensor noise. It repeats every kSceneTile pixels.
inline constexpr Extent kSceneTile{509, 251};
Image scene_image(Extent size);

// The picture with a small square, white inside black, around each point.
Image with_marks(const Image& image, const std::vector<Point>& points);

}  // namespace gpucensus
