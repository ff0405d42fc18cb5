// Filters that give one grey pixel for each pixel of their input.
#pragma once

#include <array>

#include "probe/workloads/filters/image_plan.hpp"

namespace gpucensus {

struct Filter {
  std::string name;                                             // of its kernel file
  std::function<int(const Image& in, int x, int y)> reference;  // one output pixel
  int tolerance = 0;                                            // in grey levels
  std::vector<float> weights;                                   // a last kernel argument, if there are any
};

Plan filter_plan(Workbench& bench, const Filter& filter);

// Makes `out` the problem's output, with `reference` to check it by and to time.
void expect_picture(Problem& problem, const Plane<std::uint8_t>& out,
                    const std::function<int(int x, int y)>& reference, int tolerance);

// The pixels around x,y, row by row.
template <int Radius>
auto window_at(const Image& in, int x, int y) {
  std::array<std::uint8_t, (2 * Radius + 1) * (2 * Radius + 1)> window{};
  std::size_t next = 0;
  for (int dy = -Radius; dy <= Radius; ++dy) {
    for (int dx = -Radius; dx <= Radius; ++dx) window[next++] = in.at(x + dx, y + dy);
  }
  return window;
}

}  // namespace gpucensus
