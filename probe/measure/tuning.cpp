// Fits the size to the best variant so far, searches at that size, and repeats while the size still grows.
#include "probe/measure/tuning.hpp"

#include <algorithm>

#include "probe/measure/search.hpp"

namespace gpucensus {
namespace {

// A plain shape can be a hundred times slower than the best, and must not run at the best one's size.
std::vector<Variant> contenders(const std::vector<Variant>& variants, const Search& found) {
  constexpr double kHopeless = 3;
  std::vector<Variant> kept;
  for (const Variant& variant : variants) {
    bool close = false;
    for (std::size_t i = 0; i < variants.size(); ++i) {
      close |= variants[i].form == variant.form && found.times[i] &&
               *found.times[i] <= kHopeless * *found.times[found.best];
    }
    if (close) kept.push_back(variant);
  }
  return kept;
}

}  // namespace

Choice choose(std::vector<Variant> variants, const Sizing& sizing, const Trials& trials) {
  constexpr std::size_t kGrowthForNewSearch = 4;
  Choice choice{variants.front()};
  const auto launch_time = [&](const Variant& variant, Seconds enough) {
    return step_time([&](int repeats) { return trials.run(variant, repeats); }, enough);
  };
  std::size_t loaded = 0;
  double work = 0;
  const auto time_at = [&](std::size_t amount) {
    if (amount != loaded) {
      loaded = 0;
      work = trials.load(amount, choice.variant);
      loaded = amount;
    }
    return launch_time(choice.variant, 4 * trials.round_trip);
  };

  choice.fit = fit(sizing, sizing.smallest, time_at);
  for (;;) {
    trials.warm_up(choice.variant, choice.fit.time);
    const Search found = search(variants, [&](const Variant& variant) {
      return launch_time(variant, batch_length(trials.round_trip) / 2);
    });
    for (std::size_t i = 0; i < variants.size(); ++i) {
      if (variants[i].metric.empty() || !found.times[i]) continue;
      if (i != found.best) trials.check(variants[i]);  // its rate is reported too
      double& rate = choice.rates[variants[i].metric];
      rate = std::max(rate, work / found.times[i]->count());
    }

    // The winner, on a device that is now warm, may call for a larger size.
    const std::size_t searched = loaded;
    const bool same_winner = variants[found.best].form == choice.variant.form;
    choice.variant = variants[found.best];
    const Seconds long_enough = same_winner ? Seconds(0) : choice.fit.long_enough;
    if (!choice.fit.shortened || !same_winner) choice.fit = fit(sizing, searched, time_at, long_enough);
    variants = contenders(variants, found);
    if (loaded < kGrowthForNewSearch * searched || variants.size() == 1) return choice;
  }
}

}  // namespace gpucensus
