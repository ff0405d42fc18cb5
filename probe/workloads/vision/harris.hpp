// The reference for the Harris response.
#pragma once

#include "probe/measure/image.hpp"

namespace gpucensus {

// A strong corner's response is about 0.05, and single precision loses a few parts in 10^7 of 1.
inline constexpr double kHarrisTolerance = 1e-6;

double harris_response(const Image& in, int x, int y);

}  // namespace gpucensus
