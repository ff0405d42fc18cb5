// The choice of size and variant, and the figure that follows, on made-up devices with made-up clocks.
#include "probe/measure/tuning.hpp"

#include <doctest/doctest.h>

#include "probe/measure/random.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

struct MadeUpDevice {
  std::map<std::string, double> rates;  // of each form, in work per second; "plain" is one of them
  Seconds launch_cost = 5us;
  Seconds wake_up = 10us;
  double jitter = 0;  // a wake-up varies evenly by this share of it, both ways
  bool has_timer = true;
  bool launches_wait = false;  // as transfers do, so that each of them pays for a wake-up
};

struct Outcome {
  std::string form;
  double rate = 0;
  bool shortened = false;
  Seconds longest_launch{};
};

Outcome survey_made_up(const MadeUpDevice& device, const Sizing& sizing, std::uint64_t seed = 1) {
  Random random(seed);
  const auto wake_ups = [&](int count) {
    Seconds total{};
    for (int i = 0; i < count; ++i)
      total += device.wake_up * (1 + device.jitter * random.between(-100, 100) / 100);
    return total;
  };
  std::vector<double> trips(7);
  for (double& trip : trips) trip = wake_ups(1).count();

  Outcome outcome;
  double work = 0;
  Trials trials{Seconds(median(trips))};
  trials.load = [&](std::size_t amount, const Variant&) { return work = static_cast<double>(amount); };
  trials.run = [&](const Variant& variant, int repeats) {
    const Seconds launch = device.launch_cost + Seconds(work / device.rates.at(variant.form));
    outcome.longest_launch = std::max(outcome.longest_launch, launch);
    const int waits = device.launches_wait ? repeats + 1 : 1;
    return Timing{repeats * launch + wake_ups(waits),
                  device.has_timer ? std::optional(repeats * launch) : std::nullopt,
                  device.launches_wait ? wake_ups(waits) : trials.round_trip};
  };
  trials.warm_up = [](const Variant&, Seconds) {};
  trials.check = [](const Variant&) {};

  std::vector<Variant> variants{{"plain"}};
  for (const auto& [form, rate] : device.rates) {
    if (form != "plain") variants.push_back({form});
  }
  const Choice choice = choose(variants, sizing, trials);
  const Estimate estimate = sample([&](int repeats) { return trials.run(choice.variant, repeats); },
                                   {trials.round_trip, 80ms, device.launches_wait});
  outcome.form = choice.variant.form;
  outcome.rate = work / estimate.time.count();
  outcome.shortened = choice.fit.shortened || estimate.shortened;
  return outcome;
}

constexpr Sizing kPixels{1 << 14, 1 << 28};
constexpr Sizing kTransferBytes{1 << 18, 1 << 26, 1 << 26};

TEST_CASE("a slow wake-up with jitter moves no figure by more than 15%") {
  const std::pair<MadeUpDevice, Sizing> cases[] = {
      {{.rates = {{"plain", 2e8}, {"tuned", 1.5e10}, {"other", 1.1e10}}}, kPixels},
      {{.rates = {{"plain", 2e8}, {"tuned", 1.5e10}}, .has_timer = false}, kPixels},
      {{.rates = {{"plain", 5e6}, {"tuned", 2e6}}, .has_timer = false}, kPixels},
      {{.rates = {{"plain", 3e11}, {"tuned", 1.5e12}}, .has_timer = false}, kPixels},
      {{.rates = {{"plain", 1e10}, {"mapped", 6e9}}, .has_timer = false, .launches_wait = true},
       kTransferBytes},
  };
  for (const auto& [prompt, sizing] : cases) {
    const Outcome clean = survey_made_up(prompt, sizing);
    MadeUpDevice device = prompt;
    device.jitter = 0.3;
    for (const Seconds wake_up : {300us, 1500us, 5000us}) {
      device.wake_up = wake_up;
      for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        CAPTURE(clean.rate);
        CAPTURE(wake_up.count());
        CAPTURE(seed);
        const Outcome slow = survey_made_up(device, sizing, seed);
        REQUIRE(std::abs(slow.rate / clean.rate - 1) < 0.15);
        REQUIRE_FALSE(slow.shortened);
      }
    }
  }
}

TEST_CASE("a launch that passes the goal by its fixed cost alone still grows") {
  for (const Seconds cost : {300us, 1500us}) {
    const Outcome outcome = survey_made_up({.rates = {{"plain", 1.5e10}}, .launch_cost = cost}, kPixels);
    CHECK(outcome.rate > 0.85 * 1.5e10);
  }
}

TEST_CASE("the fastest shape wins, and a far slower one never runs at the winner's size") {
  const Outcome tuned =
      survey_made_up({.rates = {{"plain", 1e7}, {"tuned", 1e10}, {"wider", 1.3e10}}}, kPixels);
  CHECK(tuned.form == "wider");
  CHECK(tuned.rate > 0.95 * 1.3e10);
  CHECK(tuned.longest_launch <= kLongestLaunch);
  CHECK(survey_made_up({.rates = {{"plain", 1e8}, {"tuned", 1e7}}}, kPixels).form == "plain");
}

}  // namespace
}  // namespace gpucensus
