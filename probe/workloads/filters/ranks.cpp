// Erosion, dilation and medians: the pixel of a given rank in a square window.
#include "probe/workloads/filters/filter.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

template <int Radius>
int least(const Image& in, int x, int y) {
  int picked = 255;
  for (const int grey : in.window<Radius>(x, y)) picked = std::min(picked, grey);
  return picked;
}

template <int Radius>
int greatest(const Image& in, int x, int y) {
  int picked = 0;
  for (const int grey : in.window<Radius>(x, y)) picked = std::max(picked, grey);
  return picked;
}

template <int Radius>
int middle(const Image& in, int x, int y) {
  auto window = in.window<Radius>(x, y);
  const auto centre = window.begin() + window.size() / 2;
  std::nth_element(window.begin(), centre, window.end());
  return *centre;
}

}  // namespace

Plan plan_erode3(Workbench& bench) { return filter_plan(bench, {"erode3", least<1>}); }
Plan plan_erode5(Workbench& bench) { return filter_plan(bench, {"erode5", least<2>}); }
Plan plan_dilate3(Workbench& bench) { return filter_plan(bench, {"dilate3", greatest<1>}); }
Plan plan_median3(Workbench& bench) { return filter_plan(bench, {"median3", middle<1>}); }
Plan plan_median5(Workbench& bench) { return filter_plan(bench, {"median5", middle<2>}); }

}  // namespace gpucensus
