// Majorities and medians.
#include "server/catalog/tally.hpp"

#include <numeric>

namespace gpucensus::catalog {
namespace {

// Sorts the values.
double median_of(std::vector<double>& values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

// Keeps the items that have the commonest key; in a tie, the first item's.
template <class T, class Key>
void keep_commonest(std::vector<const T*>& items, Key key) {
  const T* best = nullptr;
  std::size_t most = 0;
  for (const T* item : items) {
    const auto same = [&](const T* other) { return std::invoke(key, *other) == std::invoke(key, *item); };
    if (const auto count = static_cast<std::size_t>(std::ranges::count_if(items, same)); count > most) {
      best = item;
      most = count;
    }
    if (2 * most >= items.size()) break;
  }
  std::erase_if(items, [&](const T* other) { return std::invoke(key, *other) != std::invoke(key, *best); });
}

// One real description, never a blend: narrowed step by step to what most submitters say.
const Description& typical_description(std::span<const Vote* const> votes) {
  std::vector<const Description*> all;
  for (const Vote* vote : votes) all.push_back(&vote->description);
  // Rank settles an import against the probe or a fuller import. Among probes only numbers count.
  const auto by_probe = [](const Description* d) { return d->rank >= kProbeRank; };
  const std::uint8_t best = std::ranges::max(all, {}, &Description::rank)->rank;
  std::erase_if(all, [&](const Description* d) { return d->rank < best && !by_probe(d); });

  keep_commonest(all, &Description::runtime);
  keep_commonest(all, &Description::traits);
  keep_commonest(all, &Description::compute_units);
  for (const auto text :
       {&Description::version, &Description::device_version, &Description::driver, &Description::name,
        &Description::reported_vendor, &Description::chip, &Description::model}) {
    keep_commonest(all, text);
  }
  keep_commonest(all, &Description::host_kind);
  keep_commonest(all, &Description::os);
  keep_commonest(all, &Description::arch);
  if (!all.front()->model.empty()) {  // a desktop chip's hosts differ, and rightly
    for (const auto text :
         {&Description::host_maker, &Description::host_model, &Description::soc, &Description::os_version})
      keep_commonest(all, text);
  }
  // Units differ a little in memory, so there may be no commonest size.
  std::vector<const Description*> by_memory = all;
  std::ranges::sort(by_memory, {}, &Description::memory_bytes);
  const auto memory = by_memory[(by_memory.size() - 1) / 2]->memory_bytes;
  std::erase_if(all, [&](const Description* d) { return d->memory_bytes != memory; });
  keep_commonest(all, &Description::clock_mhz);
  keep_commonest(all, &Description::variables);
  return *all.front();
}

// The median of each metric that at least half of the ballots have.
void add_metrics(Tally& tally, Outcome& outcome, std::span<const Ballot* const> ballots,
                 std::vector<double>& values) {
  std::vector<Text> names;
  for (const Ballot* ballot : ballots) {
    for (const Metric& metric : ballot->metrics) {
      if (std::ranges::count(names, metric.name) == 0) names.push_back(metric.name);
    }
  }
  outcome.first_metric = static_cast<std::uint16_t>(tally.metrics.size());
  for (const Text name : names) {
    values.clear();
    for (const Ballot* ballot : ballots) {
      const auto found = std::ranges::find(ballot->metrics, name, &Metric::name);
      if (found != ballot->metrics.end()) values.push_back(found->value.value());
    }
    if (2 * values.size() < ballots.size()) continue;
    tally.metrics.push_back({name, Decimal(median_of(values))});
    ++outcome.metric_count;
  }
}

void add_figures(Tally& tally, Outcome& outcome, std::span<const Ballot* const> ballots) {
  std::vector<double> values(ballots.size());
  const auto median = [&](auto value_of) {
    std::ranges::transform(ballots, values.begin(), value_of);
    return median_of(values);
  };
  const double middle = median([](const Ballot* ballot) { return ballot->value.value(); });
  outcome.median = Decimal(middle);
  outcome.low = Decimal(values.front());
  outcome.high = Decimal(values.back());
  const double deviation =
      median([&](const Ballot* ballot) { return std::abs(ballot->value.value() - middle); });
  const double noise = median([](const Ballot* ballot) { return ballot->noise.value(); });
  outcome.spread = Decimal(std::max(noise, middle > 0 ? deviation / middle : 0));
  add_metrics(tally, outcome, ballots, values);
}

Outcome outcome_of(Tally& tally, std::vector<const Ballot*>& ballots) {
  Outcome outcome;
  outcome.current = std::ranges::any_of(ballots, &Ballot::current);
  std::erase_if(ballots, [&](const Ballot* ballot) { return ballot->current != outcome.current; });
  const auto side_of = [&](const Ballot* ballot) {
    return ballot->status == Status::ok ? &outcome.passed
           : is_failure(ballot->status) ? &outcome.failed
                                        : &outcome.unsupported;
  };
  for (const Ballot* ballot : ballots) ++*side_of(ballot);

  const std::array sides{outcome.passed, outcome.failed, outcome.unsupported};
  const std::uint8_t most = std::ranges::max(sides);
  if (std::ranges::count(sides, most) > 1) return outcome;
  std::erase_if(ballots, [&](const Ballot* ballot) { return *side_of(ballot) != most; });
  keep_commonest(ballots, &Ballot::status);
  outcome.winner = static_cast<std::uint8_t>(ballots.front()->status);
  if (outcome.has_figure()) add_figures(tally, outcome, ballots);
  keep_commonest(ballots, &Ballot::detail);
  outcome.detail = Text(ballots.front()->detail);
  return outcome;
}

Support support_of(const Tally& tally) {
  if (!tally.description.has_device())
    return tally.description.runtime == RuntimeStatus::absent ? Support::none : Support::broken;
  if (tally.failed > 0) return tally.passed > 0 ? Support::partial : Support::broken;
  const auto passes = [&](std::string_view name) {
    const auto& outcome = tally.outcomes[index_of(*find_workload(name))];
    return outcome && outcome->passes();
  };
  return std::ranges::all_of(kCoreWorkloads, passes) ? Support::verified : Support::claimed;
}

}  // namespace

Tally tally(std::span<const Vote> unordered) {
  std::vector<const Vote*> votes;
  for (const Vote& vote : unordered) votes.push_back(&vote);
  std::ranges::sort(votes, {}, &Vote::seq);

  Tally result{typical_description(votes)};
  std::vector<const Ballot*> ballots;
  for (std::size_t i = 0; i < kWorkloads.size(); ++i) {
    ballots.clear();
    for (const Vote* vote : votes) {
      if (vote->ballots[i]) ballots.push_back(&*vote->ballots[i]);
    }
    if (ballots.empty()) continue;
    const Outcome& outcome = result.outcomes[i].emplace(outcome_of(result, ballots));
    result.measured = true;
    result.disputed |= outcome.disputed();
    if (outcome.passes()) ++result.passed;
    if (outcome.fails()) ++result.failed;
  }
  result.support = support_of(result);

  int loadable = 0;
  std::vector<Endurance> runs;
  for (const Vote* vote : votes) {
    result.disputed |= vote->description.runtime != result.description.runtime;
    if (vote->app_loadable) loadable += *vote->app_loadable ? 1 : -1;
    if (vote->sustained) runs.push_back(*vote->sustained);
    result.updated = std::max(result.updated, vote->received);
  }
  if (loadable != 0) result.app_loadable = loadable > 0;
  std::ranges::stable_sort(runs, {}, &Endurance::ratio);
  if (!runs.empty()) result.sustained = runs[(runs.size() - 1) / 2];
  return result;
}

}  // namespace gpucensus::catalog
