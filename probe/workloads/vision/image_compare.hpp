// The reference for comparing two images.
#pragma once

#include "probe/measure/image.hpp"

namespace gpucensus {

struct Difference {
  std::uint32_t largest = 0;
  std::uint64_t squares = 0;  // summed over all pixels

  double psnr_decibels(Extent size) const;
};

// The two have the same size and the same size of tile.
Difference difference_of(const Image& a, const Image& b);

}  // namespace gpucensus
