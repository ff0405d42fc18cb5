// Sampling, the timer check, sizing and the search, against made-up clocks.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>

#include "probe/measure/device_array.hpp"
#include "probe/measure/random.hpp"
#include "probe/measure/search.hpp"
#include "probe/measure/sizing.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;
using doctest::Approx;

constexpr Seconds kRoundTrip = 10us;

// A device whose work takes `step`, give or take `jitter` of it, and whose timer runs at `pace`.
Estimate sample_fake(Seconds step, double jitter, std::optional<double> pace, Seconds* spent = nullptr) {
  Random random(1);
  const auto run = [&](int repeats) {
    const Seconds work = step * repeats * (1 + jitter * random.between(-100, 100) / 100);
    if (spent != nullptr) *spent += work;
    return Timing{work + kRoundTrip, pace ? std::optional(work * *pace) : std::nullopt, kRoundTrip};
  };
  return sample(run, {kRoundTrip, 80ms});
}

TEST_CASE("a steady figure takes few samples, and a noisy one takes more but keeps to its budget") {
  const Estimate steady = sample_fake(100us, 0, 1);
  CHECK(steady.time / 1us == Approx(100));
  CHECK(steady.samples == 7);
  CHECK(steady.timer == Timer::device);

  Seconds spent{};
  const Estimate noisy = sample_fake(4ms, 0.2, 1, &spent);
  CHECK(noisy.samples > 15);
  CHECK(noisy.noise > 0.05);
  CHECK(spent < 90ms);
}

TEST_CASE("a false or absent device timer changes no figure") {
  for (const std::optional<double> pace :
       {std::optional<double>(), {1.0 / 42}, {0.9}, {1.3}, {0.0}, {-1.0}}) {
    const Estimate estimate = sample_fake(100us, 0, pace);
    CHECK(estimate.timer == Timer::host);
    CHECK(estimate.time / 1us == Approx(100).epsilon(0.01));
  }
}

TEST_CASE("a stall does not move the median, and very slow work is marked as shortened") {
  int calls = 0;
  const auto stalling = [&](int) { return Timing{++calls == 3 ? 30ms : 2ms, {}}; };
  CHECK(sample(stalling, {kRoundTrip, 80ms}).time / 1ms == Approx(2));
  const Estimate slow = sample_fake(1s, 0, 1);
  CHECK(slow.samples == 3);
  CHECK(slow.shortened);
}

TEST_CASE("whatever a device's pace and memory, sizing stays in bounds and says when it fell short") {
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const Sizing sizing{1024, std::size_t{1024} << random.below(20), std::size_t{1} << random.below(30)};
    const Seconds per_item = Seconds(1e-12) * (1 << random.below(25));
    const Seconds overhead = 1us * (1 << random.below(11));
    const std::size_t room = std::size_t{1024} << random.below(24);
    std::size_t last = 0;
    const Fit found = fit(sizing, sizing.smallest, [&](std::size_t amount) {
      if (amount > room) throw OutOfMemory("fake");
      const Seconds time = overhead + per_item * amount;
      REQUIRE(amount <= sizing.largest);
      REQUIRE(time <= kLongestLaunch);
      last = amount;
      return time;
    });
    REQUIRE(found.amount == last);
    const bool enough = found.time >= sizing.goal && found.amount >= sizing.uncached;
    REQUIRE((enough || found.amount == sizing.largest || found.shortened));
  }
}

TEST_CASE("the search finds the fastest group of a promising form, and passes over a hopeless one") {
  std::vector<Variant> variants;
  for (const char* form : {"near", "best", "hopeless"}) {
    for (const std::size_t group : {256, 128, 64}) variants.push_back({.form = form, .group = {group}});
  }
  const std::vector<double> times{1.0, 1.0, 1.1, 1.2, 0.9, 1.2, 5.0, 5.0, 5.0};
  const Search found =
      search(variants, [&](const Variant& variant) { return Seconds(times[&variant - variants.data()]); });
  CHECK(found.best == 4);
  CHECK(found.times[6].has_value());
  CHECK_FALSE(found.times[7].has_value());
}

TEST_CASE("one stall does not cost the fastest form the search") {
  const std::vector<Variant> variants{{"slow"}, {"fast"}};
  for (int stalled = 0; stalled < 4; ++stalled) {
    int calls = 0;
    const auto time = [&](const Variant& variant) {
      return Seconds(variant.form == "fast" ? 3ms : 6ms) + (calls++ == stalled ? 50ms : 0ms);
    };
    CHECK(search(variants, time).best == 1);
  }
}

TEST_CASE("a sample of a large output takes in both ends, and leaves no long gap") {
  Random random(9);
  for (int trial = 0; trial < 300; ++trial) {
    const std::size_t count = 1 + random.below(std::uint64_t{1} << random.between(1, 30));
    std::vector<ElementRun> runs = runs_to_check({}, count);
    std::ranges::sort(runs, {}, &ElementRun::first);
    std::size_t end = 0;
    for (const ElementRun run : runs) {
      REQUIRE(run.first <= end + count / 32);
      end = std::max(end, run.first + run.count);
    }
    REQUIRE(runs.front().first == 0);
    REQUIRE(end == count);
  }
}

}  // namespace
}  // namespace gpucensus
