// Chooses a workload's variant and size together. Knows nothing of devices.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "probe/measure/sampling.hpp"
#include "probe/measure/sizing.hpp"
#include "probe/measure/variants.hpp"

namespace gpucensus {

// What tuning asks of a device. The last three calls work on the problem that was loaded last.
struct Trials {
  Seconds round_trip;
  // Loads that amount for that variant, and gives the work of one launch. It may throw OutOfMemory.
  std::function<double(std::size_t amount, const Variant&)> load;
  std::function<Timing(const Variant&, int repeats)> run;
  std::function<void(const Variant&, Seconds launch_time)> warm_up;
  std::function<void(const Variant&)> check;
};

struct Choice {
  Variant variant;
  Fit fit;
  std::map<std::string, double> rates;  // in work per second, for the variants that name a metric
};

// Starts from the first variant. The amount that it returns is the one that was loaded last.
Choice choose(std::vector<Variant> variants, const Sizing& sizing, const Trials& trials);

}  // namespace gpucensus
