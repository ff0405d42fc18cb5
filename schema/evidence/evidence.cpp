// Chooses the voters and runs that count, and adds them up.
#include "schema/evidence/evidence.hpp"

#include <map>
#include <set>

#include "schema/evidence/statistics.hpp"
#include "schema/evidence/votes.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using Headers = std::vector<const RunHeader*>;
using Loader = std::function<const Run&(const RunHeader&)>;

constexpr auto kBuiltInNames = [] {
  std::array<std::string_view, kWorkloads.size()> names;
  std::ranges::transform(kWorkloads, names.begin(), &WorkloadInfo::name);
  std::sort(names.begin(), names.end());
  return names;
}();

// A submitter, or one labelled unit of a token holder.
struct Voter {
  Headers runs;  // the newest first

  bool trusted() const { return runs.front()->arrival.trusted; }
  bool measured() const { return std::ranges::any_of(runs, &RunHeader::measured); }
  // The newest run that has the field, or null.
  const RunHeader* latest_with(auto field) const {
    const auto found =
        std::ranges::find_if(runs, [&](const RunHeader* run) { return (run->*field).has_value(); });
    return found == runs.end() ? nullptr : *found;
  }
};

// Takes the headers with the newest first, and gives the voters in the same order.
std::vector<Voter> voters_of(const Headers& headers) {
  std::vector<Voter> voters;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  for (const RunHeader* header : headers) {
    const auto [place, added] = places.try_emplace({header->arrival.submitter, header->label}, voters.size());
    if (added) voters.emplace_back();
    voters[place->second].runs.push_back(header);
  }
  return voters;
}

// Lets in only so many runs, or voters, for each workload that they cover.
class Quota {
 public:
  explicit Quota(std::size_t limit) : limit_(limit) {}

  // Counts the runs as one, and gives whether any of their workloads had room for it.
  bool admit(std::span<const RunHeader* const> runs) {
    std::set<std::string_view> words;
    for (const RunHeader* run : runs) {
      if (full_.contains(run->coverage)) continue;
      for (const std::string_view word : split(run->coverage, " ")) words.insert(word);
    }
    bool had_room = false;
    for (const std::string_view word : words) had_room |= ++counts_[word] <= limit_;
    if (had_room) return true;
    for (const RunHeader* run : runs) full_.insert(run->coverage);
    return false;
  }

 private:
  std::size_t limit_;
  std::map<std::string_view, std::size_t> counts_;
  std::set<std::string_view> full_;  // the coverages of which no workload has room
};

// Leaves out the runs that can have no part in any counted vote, so that they need not be loaded.
std::vector<Voter> voters_that_can_matter(std::vector<Voter> voters) {
  for (Voter& voter : voters) {
    if (voter.runs.size() <= kRunsInVote) continue;
    std::map<std::uint32_t, Quota> by_format;
    Headers needed;
    for (const RunHeader* run : voter.runs) {
      if (by_format.try_emplace(run->format, kRunsInVote).first->second.admit({&run, 1}))
        needed.push_back(run);
    }
    voter.runs = std::move(needed);
  }
  std::erase_if(voters, [](const Voter& voter) { return voter.runs.empty(); });
  if (voters.size() <= kCountedVoters) return voters;
  Quota with_token(kCountedVoters), without_token(kCountedVoters);
  std::vector<Voter> needed;
  for (Voter& voter : voters) {
    if ((voter.trusted() ? with_token : without_token).admit(voter.runs)) needed.push_back(std::move(voter));
  }
  return needed;
}

// Those who describe the device are drawn from four groups apart, by whether they measured it and whether
// they have a token. So a flood of imports cannot push out the probe's word.
std::vector<Voter> latest_of_each_group(std::vector<Voter> voters) {
  std::vector<Voter> latest;
  std::map<std::pair<bool, bool>, std::size_t> sizes;
  for (Voter& voter : voters) {
    if (++sizes[{voter.trusted(), voter.measured()}] <= kCountedVoters) latest.push_back(std::move(voter));
  }
  return latest;
}

std::vector<Outcome> outcomes_of(std::span<const Voter> voters, const Loader& load) {
  std::map<std::pair<std::string_view, std::uint32_t>, std::vector<Outcome>> votes;
  std::vector<Trial> trials;
  const auto key_of = [](const Trial& trial) { return trial.outcome->key(); };
  for (const Voter& voter : voters) {
    trials.clear();
    for (const RunHeader* run : voter.runs) {
      if (run->coverage.empty()) continue;
      for (const Outcome& outcome : load(*run).outcomes) trials.push_back({&outcome, run->format});
    }
    if (voter.runs.size() > 1) std::ranges::stable_sort(trials, {}, key_of);
    for (std::span<const Trial> rest = trials; !rest.empty();) {
      const auto key = key_of(rest.front());
      const auto end = std::ranges::find_if(rest, [&](const Trial& trial) { return key_of(trial) != key; });
      std::vector<Outcome>& cast = votes[key];
      cast.reserve(std::min(voters.size(), kCountedVoters));
      cast.push_back(vote_of({rest.begin(), end}, voter.trusted()));
      rest = {end, rest.end()};
    }
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(votes.size());
  for (const auto& [key, cast] : votes) outcomes.push_back(count_votes(cast));
  return outcomes;
}

// Each voter offers their most believable description. The probe's word is above any import's.
void add_description(Evidence& evidence, std::span<const Voter> voters, const Loader& load) {
  Headers offers;
  for (std::size_t i = voters.size(); i-- > 0;)
    offers.push_back(std::ranges::max(voters[i].runs, {}, &RunHeader::authority));
  const Authority least =
      std::min(std::ranges::max(offers, {}, &RunHeader::authority)->authority, Authority::short_probe);
  std::erase_if(offers, [&](const RunHeader* offer) { return offer->authority < least; });

  std::vector<const Description*> descriptions;
  for (const RunHeader* offer : offers) descriptions.push_back(&load(*offer).description);
  const Description& typical = *typical_description(descriptions);
  const RunHeader& source = *offers[std::ranges::find(descriptions, &typical) - descriptions.begin()];
  evidence.description = typical;
  evidence.source = {source.report_id, source.device};
  evidence.authority = source.authority;
  evidence.disputed =
      std::ranges::any_of(descriptions, [&](const Description* d) { return d->runtime != typical.runtime; });

  // Reports of format 1 lack the build's date, so it comes from those that have it.
  std::erase_if(descriptions, [](const Description* d) { return d->os_build_date.empty(); });
  keep_commonest(descriptions, &Description::os_build_date);
  if (!descriptions.empty()) evidence.description.os_build_date = descriptions.front()->os_build_date;
}

void add_conditions(Evidence& evidence, std::span<const Voter> voters) {
  int loadable = 0;
  Headers sustained;
  for (const Voter& voter : voters) {
    if (const RunHeader* run = voter.latest_with(&RunHeader::app_loadable))
      loadable += *run->app_loadable ? 1 : -1;
    if (const RunHeader* run = voter.latest_with(&RunHeader::sustained_ratio)) sustained.push_back(run);
  }
  if (loadable != 0) evidence.app_loadable = loadable > 0;
  if (sustained.empty()) return;
  std::ranges::stable_sort(sustained, {}, &RunHeader::sustained_ratio);
  const RunHeader& median = *sustained[(sustained.size() - 1) / 2];
  evidence.sustained = {*median.sustained_ratio, {median.report_id, median.sustained_device}};
}

// Counts all the runs, however old. Where anyone has measured the driver, imports confirm nothing.
void add_counts(Evidence& evidence, const Headers& headers) {
  evidence.measured = std::ranges::any_of(headers, &RunHeader::measured);
  std::set<std::string_view> submitters;
  for (const RunHeader* run : headers) {
    ++evidence.reports;
    evidence.repeated_reports += run->repeats_entry;
    evidence.received = std::max(evidence.received, run->arrival.received);
    evidence.created = std::max(evidence.created, run->created);
    if (run->measured != evidence.measured) continue;
    if (!run->arrival.submitter.empty()) submitters.insert(run->arrival.submitter);
    evidence.confirmed |= run->arrival.trusted;
  }
  evidence.submitters = static_cast<int>(submitters.size());
  evidence.confirmed |= submitters.size() > 1;
}

Support support_of(const Evidence& evidence) {
  if (!evidence.description.has_device())
    return evidence.description.runtime == RuntimeStatus::absent ? Support::none : Support::broken;
  const auto is_passed_kernel = [](const Outcome& outcome) {
    return outcome.passes() && !outcome.is_test() &&
           std::ranges::count(kTransferWorkloads, outcome.workload) == 0;
  };
  if (evidence.failed > 0)
    return std::ranges::any_of(evidence.outcomes, is_passed_kernel) ? Support::partial : Support::broken;
  return evidence.core_passed && !evidence.tied_on_failure ? Support::verified : Support::claimed;
}

void add_support(Evidence& evidence) {
  for (const Outcome& outcome : evidence.outcomes) {
    evidence.tested |= outcome.is_test();
    if (outcome.is_test()) continue;
    evidence.passed += outcome.passes();
    evidence.failed += outcome.fails();
    evidence.disputed |= outcome.disputed();
    evidence.tied_on_failure |= outcome.tied_on_failure();
  }
  evidence.core_passed = std::ranges::all_of(kCoreWorkloads, [&](std::string_view workload) {
    const Outcome* outcome = evidence.outcome(workload);
    return outcome && outcome->passes();
  });
  evidence.support = support_of(evidence);
}

}  // namespace

const Outcome* Evidence::outcome(std::string_view workload, std::uint32_t version_of_test) const {
  auto found = std::ranges::lower_bound(outcomes, workload, {},
                                        [](const Outcome& o) { return std::string_view(o.workload); });
  for (; found != outcomes.end() && found->workload == workload; ++found) {
    if (version_of_test == kAnyRevision || found->revision == version_of_test) return &*found;
  }
  return nullptr;
}

const Outcome* Evidence::outcome(const WorkloadInfo& workload) const {
  if (workload.group == Group::suite) return outcome(workload.name, workload.revision);
  // Most drivers have had a whole survey, so that the place is known without a search.
  const std::size_t usual = std::ranges::lower_bound(kBuiltInNames, workload.name) - kBuiltInNames.begin();
  return usual < outcomes.size() && outcomes[usual].workload == workload.name ? &outcomes[usual]
                                                                              : outcome(workload.name);
}

bool Evidence::has_votes_on(const WorkloadInfo& workload) const {
  const Outcome* found = outcome(workload);
  return found && found->votes() > 0;
}

std::optional<double> Evidence::figure(const WorkloadInfo& workload, std::string_view metric) const {
  const Outcome* found = outcome(workload);
  if (!found || !found->is_of(workload)) return {};
  if (metric.empty()) return found->figure ? std::optional(found->figure->value) : std::nullopt;
  const auto named = std::ranges::find(found->metrics, metric, [](const Metric& m) { return m.name.view(); });
  return named == found->metrics.end() ? std::nullopt : std::optional(named->value);
}

Metrics Evidence::metrics(const WorkloadInfo& workload) const {
  Metrics all;
  if (const Outcome* found = outcome(workload); found && found->is_of(workload)) {
    for (const Metric& metric : found->metrics) all[std::string(metric.name.view())] = metric.value;
  }
  return all;
}

std::vector<const WorkloadInfo*> workloads_for(std::span<const Evidence* const> drivers,
                                               const WorkloadSet& set) {
  std::vector<const WorkloadInfo*> workloads(kWorkloads.size());
  std::ranges::transform(kWorkloads, workloads.begin(),
                         [](const WorkloadInfo& workload) { return &workload; });
  std::set<std::string_view> suites;
  for (const Evidence* driver : drivers) {
    for (const Outcome& outcome : driver->outcomes) suites.insert(suite_of(outcome.workload));
  }
  for (const std::string_view suite : suites) {
    for (const WorkloadPtr& test : set.tests_of(suite)) {
      const auto has_it = [&](const Evidence* driver) { return driver->has_votes_on(*test); };
      if (std::ranges::any_of(drivers, has_it)) workloads.push_back(test.get());
    }
  }
  return workloads;
}

Evidence evidence_of(std::vector<const RunHeader*> headers, const Loader& load) {
  std::ranges::sort(headers, std::greater{},
                    [](const RunHeader* run) { return std::tie(run->created, run->report_id); });
  const std::vector<Voter> voters = voters_of(headers);
  const std::vector<Voter> describers = latest_of_each_group(voters);
  Evidence evidence;
  evidence.outcomes = outcomes_of(voters_that_can_matter(voters), load);
  add_description(evidence, describers, load);
  add_conditions(evidence, describers);
  add_counts(evidence, headers);
  add_support(evidence);
  return evidence;
}

Evidence evidence_of(std::span<const Run> runs) {
  Headers headers;
  std::map<const RunHeader*, const Run*> whole;
  for (const Run& run : runs) whole[headers.emplace_back(&run.header)] = &run;
  return evidence_of(std::move(headers),
                     [&](const RunHeader& header) -> const Run& { return *whole.at(&header); });
}

}  // namespace gpucensus
