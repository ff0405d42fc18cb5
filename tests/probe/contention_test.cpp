// The signs of contention, from made-up counters and clocks.
#include "probe/measure/contention.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "probe/measure/sizing.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

TEST_CASE("cores are contended only where our threads waited and other programs ran") {
  const CoreUse calm_timing{20ms, 0ms, 0ms};
  CHECK(cores_were_contended({200ms, 90ms, 190ms}, calm_timing));
  CHECK_FALSE(cores_were_contended({200ms, 1ms, 15ms}, calm_timing));
  // A driver with more threads than cores, on a quiet machine.
  CHECK_FALSE(cores_were_contended({200ms, 150ms, 10ms}, {20ms, 15ms, 0ms}));
  // A busy machine that still has a core for us.
  CHECK_FALSE(cores_were_contended({200ms, 2ms, 1500ms}, calm_timing));
}

TEST_CASE("a hang that spins on more threads than there are cores does not disturb itself") {
  CHECK_FALSE(timeout_was_disturbed({60s, 45s, 1s}));
  CHECK_FALSE(timeout_was_disturbed({60s, 1s, 100s}));
  CHECK(timeout_was_disturbed({60s, 30s, 30s}));
}

TEST_CASE("a burst that strikes only the timing of a long measurement counts") {
  CHECK(cores_were_contended({1s, 40ms, 60ms}, {80ms, 40ms, 60ms}));
  CHECK_FALSE(cores_were_contended({1s, 40ms, 60ms}, {80ms, 1ms, 0ms}));
}

// A GPU that gives a rival as much time after each 2 ms of ours, if there is a rival.
bool seems_sliced(bool has_rival, Seconds wake_up, std::optional<double> timer_pace) {
  return is_time_sliced([&](int rounds) {
    const Seconds own = 8us + rounds * Seconds(10ns);
    const Seconds taken = own + (has_rival ? std::floor(own / 2ms) * Seconds(2ms) : Seconds(0));
    REQUIRE(taken < kLongestLaunch);
    return Timing{taken + wake_up, timer_pace ? std::optional(taken * *timer_pace) : std::nullopt, wake_up};
  });
}

TEST_CASE("a GPU's time slices are told from a slow wake-up and from a false timer") {
  CHECK(seems_sliced(true, 2ms, 1));
  for (const Seconds wake_up : {300us, 1500us, 5000us}) {
    for (const std::optional<double> pace : {std::optional<double>(), {1.0}, {1.0 / 42}, {42.0}, {0.0}})
      CHECK_FALSE(seems_sliced(false, wake_up, pace));
  }
}

}  // namespace
}  // namespace gpucensus
