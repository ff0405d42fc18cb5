// Majorities and medians of outcomes.
#include "schema/evidence/votes.hpp"

#include <cmath>

#include "schema/evidence/statistics.hpp"

namespace gpucensus {
namespace {

using Outcomes = std::vector<const Outcome*>;

// Without a token, one wrong run among at least this many passes may be another person's at the same address.
constexpr std::ptrdiff_t kPassesThatOutweighOneWrong = 2;

// Outcomes of different standing are never mixed: only those of the highest count. A run outranks a skip, and
// the workload's present revision outranks all others.
auto standing_of(const Outcome& outcome, const WorkloadInfo* built_in) {
  const bool ran = outcome.status != Status::skipped;
  return std::tuple(ran, ran && built_in && outcome.revision == built_in->revision,
                    ran ? outcome.revision : 0);
}

void add_figure(Outcome& sum, Outcomes parts) {
  std::erase_if(parts, [](const Outcome* part) { return !part->figure; });
  if (parts.empty()) return;
  std::vector<double> values(parts.size());
  const auto median = [&](auto value_of) {
    std::ranges::transform(parts, values.begin(),
                           [&](const Outcome* part) { return value_of(*part->figure); });
    return median_of(values);
  };
  const double middle = median([](const Figure& part) { return part.value; });
  Figure& figure = sum.figure.emplace(Figure{middle, values.front(), values.back()});
  const double deviation = median([&](const Figure& part) { return std::abs(part.value - middle); });
  figure.spread =
      std::max(median([](const Figure& part) { return part.spread; }), middle > 0 ? deviation / middle : 0);
  sum.shortened = 2 * std::ranges::count(parts, true, &Outcome::shortened) >= std::ssize(parts);
}

// Takes the median of each metric that at least half of the timed parts have.
void add_metrics(Outcome& sum, const Outcomes& parts) {
  std::vector<const Metric*> all;
  std::ptrdiff_t timed = 0;
  for (const Outcome* part : parts) {
    for (const Metric& metric : part->metrics) all.push_back(&metric);
    timed += part->figure || !part->metrics.empty();
  }
  std::vector<double> values;
  while (!all.empty()) {
    const SharedText& name = all.front()->name;
    values.clear();
    for (const Metric* metric : all) {
      if (metric->name == name) values.push_back(metric->value);
    }
    if (2 * std::ssize(values) >= timed) sum.metrics.push_back({name, median_of(values)});
    std::erase_if(all, [&](const Metric* metric) { return metric->name == name; });
  }
  sum.metrics.shrink_to_fit();
}

// Gives `sum` the commonest status of the winning side, with its figures and its commonest detail.
void adopt(Outcome& sum, Outcomes winners) {
  keep_commonest(winners, &Outcome::status);
  sum.status = winners.front()->status;
  add_figure(sum, winners);
  add_metrics(sum, winners);
  keep_commonest(winners, &Outcome::detail);
  sum.detail = winners.front()->detail;
}

}  // namespace

Outcome vote_of(std::span<const Trial> trials, bool trusted) {
  if (trials.size() == 1) {
    Outcome vote = *trials[0].outcome;
    vote.confirmed = trusted;
    vote.wrong_by_token = trusted && vote.status == Status::wrong;
    return vote;
  }
  // The first probe had faults of its own, so runs of a later format replace those of an earlier one.
  const WorkloadInfo* built_in = find_workload(trials[0].outcome->workload);
  const auto standing = [&](const Trial& trial) {
    return std::pair(standing_of(*trial.outcome, built_in), trial.format);
  };
  const auto highest = standing(std::ranges::max(trials, {}, standing));
  Outcomes runs;
  for (const Trial& trial : trials) {
    if (standing(trial) == highest && runs.size() < kRunsInVote) runs.push_back(trial.outcome);
  }

  Outcome vote{.workload = runs.front()->workload, .revision = runs.front()->revision};
  vote.confirmed = trusted;
  const auto wrongs = std::ranges::count(runs, Status::wrong, &Outcome::status);
  const auto passes = std::ranges::count_if(runs, &Outcome::passes);
  const auto failures = std::ranges::count_if(runs, &Outcome::fails);
  const bool lone_wrong = !trusted && wrongs == 1 && passes >= kPassesThatOutweighOneWrong;
  if (wrongs > 0 && !lone_wrong) {
    std::erase_if(runs, [](const Outcome* run) { return run->status != Status::wrong; });
    vote.wrong_by_token = trusted;
  } else {
    const bool fails =
        2 * failures == std::ssize(runs) ? runs.front()->fails() : 2 * failures > std::ssize(runs);
    std::erase_if(runs, [&](const Outcome* run) { return run->fails() != fails; });
    vote.lone_wrongs = lone_wrong && !fails ? 1 : 0;
  }
  adopt(vote, std::move(runs));
  return vote;
}

Outcome count_votes(std::span<const Outcome> votes) {
  const WorkloadInfo* built_in = find_workload(votes[0].workload);
  const auto standing = [&](const Outcome& vote) { return standing_of(vote, built_in); };
  const auto highest = standing(*std::ranges::max_element(votes, {}, standing));
  Outcome sum{.workload = votes[0].workload};
  Outcomes passes, failures, unsupported;
  std::size_t with_token = 0, without_token = 0;
  for (const Outcome& vote : votes) {
    if (standing(vote) != highest) continue;
    if (vote.status == Status::skipped) return vote;
    if (++(vote.confirmed ? with_token : without_token) > kCountedVoters) continue;
    (vote.passes() ? passes : vote.fails() ? failures : unsupported).push_back(&vote);
    sum.revision = vote.revision;
    sum.lone_wrongs += vote.lone_wrongs;
    sum.wrong_by_token |= vote.wrong_by_token;
  }
  sum.passed = static_cast<std::uint8_t>(passes.size());
  sum.failed = static_cast<std::uint8_t>(failures.size());
  sum.unsupported = static_cast<std::uint8_t>(unsupported.size());

  std::array sides{&passes, &failures, &unsupported};
  std::ranges::sort(sides, std::greater{}, &Outcomes::size);
  if (sides[0]->size() == sides[1]->size()) return sum;
  sum.confirmed = sides[0]->size() > 1 || sides[0]->front()->confirmed;
  adopt(sum, std::move(*sides[0]));
  return sum;
}

}  // namespace gpucensus
