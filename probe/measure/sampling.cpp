// The stopping rule and the timer check.
#include "probe/measure/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kFewestSamples = 3;
constexpr std::size_t kUsualFewest = 5;
constexpr std::size_t kSteadyFewest = 7;
constexpr std::size_t kMostSamples = 51;
constexpr double kSteadyError = 0.004;  // the standard error of the median, relative to it
constexpr Seconds kPatience = 600ms;

Estimate estimate(const std::vector<Timing>& timings, const SamplingRule& rule, int repeats) {
  const bool by_device = !rule.host_only && device_timer_agrees(timings, rule.round_trip);
  std::vector<double> seconds;
  seconds.reserve(timings.size());
  for (const Timing& timing : timings)
    seconds.push_back((by_device ? *timing.device : timing.host).count() / repeats);
  const double middle = median(seconds);
  for (double& one : seconds) one = std::abs(one - middle);
  constexpr double kDeviationsPerMad = 1.4826;
  return {Seconds(middle), kDeviationsPerMad * median(seconds) / middle,
          static_cast<std::uint32_t>(timings.size()), by_device ? Timer::device : Timer::host,
          timings.size() < kUsualFewest};
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

int repeats_to_fill(Seconds duration, Seconds step_time) {
  return static_cast<int>(std::clamp(std::round(duration / std::max<Seconds>(step_time, 1us)), 1.0, 1000.0));
}

Seconds batch_length(Seconds round_trip) { return std::clamp<Seconds>(100 * round_trip, 1500us, 20ms); }

bool device_timer_agrees(const std::vector<Timing>& timings, Seconds round_trip) {
  std::vector<double> excesses;
  for (const auto& [host, device] : timings) {
    if (!device || *device <= Seconds(0) || *device > 1.01 * host) return false;
    const Seconds explained = std::min(0.02 * host + 4 * round_trip, 0.2 * host);
    excesses.push_back((host - *device) / explained);
  }
  return median(excesses) <= 1;
}

Estimate sample(const RunBatch& run, const SamplingRule& rule) {
  const int repeats = repeats_to_fill(batch_length(rule.round_trip), rule.step_time);
  std::vector<Timing> timings;
  for (Seconds spent{};;) {
    spent += timings.emplace_back(run(repeats)).host;
    const std::size_t count = timings.size();
    if (count < kFewestSamples) continue;
    const Estimate so_far = estimate(timings, rule, repeats);
    const bool steady = count >= kSteadyFewest && 1.25 * so_far.noise / std::sqrt(count) <= kSteadyError;
    if (steady || count == kMostSamples || spent >= (count >= kUsualFewest ? rule.budget : kPatience))
      return so_far;
  }
}

}  // namespace gpucensus
