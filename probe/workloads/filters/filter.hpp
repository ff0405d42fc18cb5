// Filters that give one grey pixel for each pixel of their input.
#pragma once

#include "probe/workloads/filters/image_plan.hpp"

namespace gpucensus {

struct Filter {
  std::string name;                                             // of its kernel file
  std::function<int(const Image& in, int x, int y)> reference;  // one output pixel
  int tolerance = 0;                                            // in grey levels
  std::vector<float> weights;                                   // a last kernel argument, if there are any
};

// The weights of convolve5 unless the user gives others: they sum to 1, have both signs, and have no symmetry
// that could hide a kernel's mirroring or transposing them.
inline constexpr std::array<float, 25> kSharpen{-0.010F, -0.021F, -0.032F, -0.023F, -0.014F,  //
                                                -0.025F, -0.056F, -0.077F, -0.048F, -0.019F,  //
                                                -0.040F, -0.081F, 1.882F,  -0.073F, -0.034F,  //
                                                -0.015F, -0.046F, -0.087F, -0.058F, -0.029F,  //
                                                -0.011F, -0.022F, -0.036F, -0.017F, -0.008F};

// NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is not negative
inline int nearest_grey(double value) { return static_cast<int>(std::clamp(value, 0.0, 255.0) + 0.5); }

Plan filter_plan(Workbench& bench, const Filter& filter);

}  // namespace gpucensus
