// How often to time something, which timer to believe, and when to stop. Knows nothing of devices.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

struct Timing {
  Seconds host;
  std::optional<Seconds> device;
  Seconds overhead{};  // the part of the host's time that a batch with no work would also take

  // The host's time without the overhead. It stays positive where jitter exceeds the work.
  Seconds work() const { return std::max(host - overhead, host / 100); }
};

// Runs the work that many times back to back.
using RunBatch = std::function<Timing(int repeats)>;

struct SamplingRule {
  Seconds round_trip;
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

// The length of a batch in which the round trip and its jitter no longer matter.
Seconds batch_length(Seconds round_trip);

// The time of one run of the work, from a single batch that is grown until it holds `enough` work.
Seconds step_time(const RunBatch& run, Seconds enough);

Estimate sample(const RunBatch& run, const SamplingRule& rule);

}  // namespace gpucensus
