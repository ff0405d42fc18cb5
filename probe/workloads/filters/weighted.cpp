// Convolution, Gaussian and bilateral blurs: weighted means of a 5x5 window.
#include <cmath>

#include "probe/workloads/filters/filter.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr int kTaps = 25;

int convolve(const Image& in, int x, int y, std::span<const float, kTaps> weights) {
  const auto window = in.window<2>(x, y);
  float sum = 0;
  for (int tap = 0; tap < kTaps; ++tap) sum += weights[tap] * window[tap];
  return nearest_grey(sum);
}

int gaussian(const Image& in, int x, int y) {
  constexpr int kBinomial[] = {1, 4, 6, 4, 1};
  const auto window = in.window<2>(x, y);
  int sum = 128;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column)
      sum += kBinomial[row] * kBinomial[column] * window[5 * row + column];
  }
  return sum / 256;
}

// exp(-d^2 / 2 sigma^2) for each d from 0 to 255.
std::array<float, 256> bell(double sigma) {
  std::array<float, 256> curve{};
  for (int d = 0; d < 256; ++d) curve[d] = static_cast<float>(std::exp(-d * d / (2 * sigma * sigma)));
  return curve;
}

int bilateral(const Image& in, int x, int y) {
  static const auto by_place = bell(2);
  static const auto by_grey = bell(30);
  const auto window = in.window<2>(x, y);
  float sum = 0;
  float total = 0;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      const int grey = window[5 * row + column];
      const float weight = by_place[std::abs(row - 2)] * by_place[std::abs(column - 2)] *
                           by_grey[std::abs(grey - window[kTaps / 2])];
      sum += weight * static_cast<float>(grey);
      total += weight;
    }
  }
  return nearest_grey(sum / total);
}

}  // namespace

Plan plan_convolve5(Workbench& bench) {
  const std::array<float, kTaps> weights = bench.settings().weights.value_or(kSharpen);
  return filter_plan(bench, {"convolve5",
                             [=](const Image& in, int x, int y) { return convolve(in, x, y, weights); },
                             1,
                             {weights.begin(), weights.end()}});
}

Plan plan_gaussian5(Workbench& bench) { return filter_plan(bench, {"gaussian5", gaussian, 1}); }
Plan plan_bilateral5(Workbench& bench) { return filter_plan(bench, {"bilateral5", bilateral, 1}); }

}  // namespace gpucensus
