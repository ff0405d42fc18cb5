// The geometry of the charts. The templates draw them.
#pragma once

#include <span>

#include "schema/report.hpp"
#include "server/catalog/index.hpp"

namespace gpucensus::pages {

// How many devices have each figure, on a logarithmic scale with the slowest at the left.
// The paths fill a box 160 wide and 24 high.
struct Histogram {
  std::string others;
  std::string own;  // the bar that the device falls in, at full height
};
Histogram histogram(const catalog::Distribution& all, double figure, Unit unit);

// A sustained run, as points in a box 100 wide and 100 high whose bottom edge is zero.
struct Curve {
  std::string rate;
  std::string temperature;  // empty when none was read
  double top_rate = 0, top_temperature = 0, seconds = 0;
};
Curve curve(std::span<const SustainedPoint> points);

}  // namespace gpucensus::pages
