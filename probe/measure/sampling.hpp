// How often to time something, which timer to believe, and when to stop. Knows nothing of devices.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

struct Timing {
  Seconds host;
  std::optional<Seconds> device;
};

// Runs the work that many times back to back.
using RunBatch = std::function<Timing(int repeats)>;

struct SamplingRule {
  Seconds step_time;   // a guess at one run of the work
  Seconds round_trip;  // what the host's timer adds to a batch
  Seconds budget;
  bool host_only = false;  // the work includes the host's part, so the device's timer does not apply
};

struct Estimate {
  Seconds time;  // the median for one run of the work
  double noise;  // the standard deviation over the median, estimated so that outliers do not count
  std::uint32_t samples;
  Timer timer;
  bool shortened;  // the work is so slow that the usual least number of samples was not taken
};

double median(std::vector<double> values);

int repeats_to_fill(Seconds duration, Seconds step_time);

// The length of a batch in which the round trip no longer matters.
Seconds batch_length(Seconds round_trip);

// Whether the device's times are the host's, less what a round trip can explain.
bool device_timer_agrees(const std::vector<Timing>& timings, Seconds round_trip);

Estimate sample(const RunBatch& run, const SamplingRule& rule);

}  // namespace gpucensus
