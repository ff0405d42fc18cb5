// How many entries have each figure of one workload, in steps of about 7%.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "schema/workloads.hpp"

namespace gpucensus::catalog {

class Distribution {
 public:
  static constexpr int kBinsPerDecade = 32;
  static constexpr int kLowestDecade = -4;
  static constexpr int kBins = 14 * kBinsPerDecade;

  static int bin_of(double figure) {
    return static_cast<int>(
        std::clamp((std::log10(figure) - kLowestDecade) * kBinsPerDecade, 0.0, kBins - 1.0));
  }

  // A step of -1 takes the figure out again.
  void add(double figure, int step) {
    counts_[bin_of(figure)] += step;
    total_ += step;
  }

  int total() const { return total_; }
  int count(int bin) const { return counts_[bin]; }

  // Those that are slower by a whole bin or more.
  int slower_than(double figure, Unit unit) const {
    const int own = bin_of(figure);
    const int below = std::accumulate(counts_.begin(), counts_.begin() + own, 0);
    return higher_is_better(unit) ? below : total_ - below - counts_[own];
  }

 private:
  std::array<int, kBins> counts_{};
  int total_ = 0;
};

}  // namespace gpucensus::catalog
