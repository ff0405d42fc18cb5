// The growth rule.
#include "probe/measure/sizing.hpp"

#include <algorithm>

namespace gpucensus {

Fit fit(const Sizing& sizing, std::size_t start, const std::function<Seconds(std::size_t)>& time_at,
        Seconds long_enough) {
  constexpr std::size_t kLargestStep = 16;
  constexpr double kStillRising = 1.1;
  constexpr int kOverFixedCost = 30;
  std::size_t amount = start;
  std::size_t largest = sizing.largest;
  Seconds time = time_at(amount);
  // A launch may pass the goal by its fixed cost alone. The first time is an upper bound on that cost.
  long_enough = std::min(long_enough, kOverFixedCost * time);
  for (bool rising = time < long_enough;;) {
    const auto too_small = [&](std::size_t factor) {
      return time * factor < sizing.goal || amount * factor < std::min(sizing.uncached, sizing.largest);
    };
    // A launch whose time is mostly overhead grows by less than predicted, so this errs on the safe side.
    const auto allowed = [&](std::size_t factor) {
      return amount <= largest / factor && time * factor <= kLongestLaunch;
    };
    if (!too_small(1) && !rising) return {amount, time, false, long_enough};
    if (!allowed(2)) return {amount, time, amount <= sizing.largest / 2, long_enough};

    std::size_t factor = 2;
    while (factor < kLargestStep && too_small(factor) && allowed(2 * factor)) factor *= 2;
    try {
      const auto rose = [&](Seconds grown) { return time * factor > kStillRising * grown; };
      Seconds grown = time_at(amount * factor);
      // One stall must not end the growth.
      if (grown < long_enough && !rose(grown)) grown = std::min(grown, time_at(amount * factor));
      rising = grown < long_enough && rose(grown);
      amount *= factor;
      time = grown;
    } catch (const OutOfMemory&) {
      largest = amount * factor / 2;
      time = time_at(amount);
    }
  }
}

}  // namespace gpucensus
