// Grows a problem until it fits the device. Knows nothing of devices.
#pragma once

#include <functional>

#include "probe/backends/backend.hpp"

namespace gpucensus {

// Phones reset a GPU that runs one launch for 100 ms or more.
inline constexpr Seconds kLongestLaunch = std::chrono::milliseconds(50);

// Amounts are in the workload's own measure, and grow by powers of two.
struct Sizing {
  std::size_t smallest = 1;
  std::size_t largest = 1;
  std::size_t uncached = 0;                     // below this, caches would raise the figure
  Seconds goal = std::chrono::milliseconds(1);  // below this, starting and ending a launch would show
};

struct Fit {
  std::size_t amount;
  Seconds time;         // of one launch
  bool shortened;       // the device is too slow, or memory too short, for the size that the figure calls for
  Seconds long_enough;  // in a launch this long, the fixed cost of launching does not show
};

// `time_at` loads that amount and gives the time of one launch, without the round trip. It may throw
// OutOfMemory. Its last call is for the amount returned.
// Below `long_enough`, the amount grows for as long as the rate rises.
Fit fit(const Sizing& sizing, std::size_t start, const std::function<Seconds(std::size_t)>& time_at,
        Seconds long_enough = Seconds::max());

}  // namespace gpucensus
