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
constexpr double kSteadyError = 0.004;       // the standard error of the median, relative to it
constexpr Seconds kLongestSampling = 600ms;  // very slow work stops here, short of the usual fewest samples
constexpr int kMostRepeats = 1000;

// The device's timer is believed if it never exceeds the host's, and usually falls only a little short of it.
bool device_timer_agrees(const std::vector<Timing>& timings, Seconds round_trip) {
  std::vector<double> shortfalls;
  for (const Timing& timing : timings) {
    if (!timing.device || *timing.device <= 0s || *timing.device > 1.01 * timing.host) return false;
    const Seconds allowed = std::min(0.02 * timing.work() + 3 * round_trip, 0.1 * timing.work());
    shortfalls.push_back((timing.work() - *timing.device) / allowed);
  }
  return median(shortfalls) <= 1;
}

Estimate estimate(const std::vector<Timing>& timings, const SamplingRule& rule, int repeats) {
  const bool by_device = !rule.host_only && device_timer_agrees(timings, rule.round_trip);
  std::vector<double> seconds;
  seconds.reserve(timings.size());
  for (const Timing& timing : timings)
    seconds.push_back((by_device ? *timing.device : timing.work()).count() / repeats);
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
  const double repeats = std::round(duration / std::max<Seconds>(step_time, 1us));
  return static_cast<int>(std::clamp<double>(repeats, 1, kMostRepeats));
}

Seconds batch_length(Seconds round_trip) {
  // A hundred round trips are ideal. A device that wakes slowly gets fewer, so that its survey stays short.
  const Seconds usual = std::clamp<Seconds>(100 * round_trip, 1500us, 20ms);
  return std::clamp<Seconds>(15 * round_trip, usual, 100ms);
}

Seconds step_time(const RunBatch& run, Seconds enough) {
  for (int repeats = 1;;) {
    const Timing timing = run(repeats);
    if (timing.work() >= enough || repeats == kMostRepeats) return timing.work() / repeats;
    // Jitter can hide work as long as half the overhead, so the next batch assumes at least that much.
    const Seconds guess = std::max(timing.work(), timing.overhead / 2) / repeats;
    repeats = std::min(std::max(2 * repeats, repeats_to_fill(1.25 * enough, guess)), kMostRepeats);
  }
}

Estimate sample(const RunBatch& run, const SamplingRule& rule) {
  const Seconds batch = batch_length(rule.round_trip);
  const int repeats = repeats_to_fill(batch, step_time(run, batch / 3));
  std::vector<Timing> timings;
  for (Seconds spent{};;) {
    spent += timings.emplace_back(run(repeats)).work();
    const std::size_t count = timings.size();
    if (count < kFewestSamples) continue;
    const Estimate so_far = estimate(timings, rule, repeats);
    const bool steady = count >= kSteadyFewest && 1.25 * so_far.noise / std::sqrt(count) <= kSteadyError;
    if (steady || count == kMostSamples || spent >= (count >= kUsualFewest ? rule.budget : kLongestSampling))
      return so_far;
  }
}

}  // namespace gpucensus
