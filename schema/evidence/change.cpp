// Compares outcomes, and follows each workload through a driver's history.
#include "schema/evidence/change.hpp"

#include <set>

namespace gpucensus {
namespace {

// Two runs on one driver differ by a few percent, however steady each of them was.
constexpr double kLeastChangeOfSpeed = 0.05;

bool is_worse(std::optional<ChangeKind> change) {
  return change == ChangeKind::broke || change == ChangeKind::slower;
}

// A slowdown is mended only by a figure that can be compared, and is no longer slower.
bool mends(const Regression& regression, const Outcome& outcome) {
  if (regression.kind == ChangeKind::broke) return outcome.passes();
  const Outcome& before = *regression.before->outcome_like(*regression.outcome);
  return outcome.revision == before.revision && outcome.figure && !outcome.shortened &&
         !is_worse(change_between(before, outcome));
}

void add_regressions(std::vector<Regression>& found, std::span<const EvidencePtr> drivers,
                     const History& history, std::string_view workload, std::uint32_t version_of_test) {
  const Evidence* previous = nullptr;
  std::size_t first_in_line = found.size();
  for (std::size_t i = drivers.size(); i-- > 0;) {
    const Evidence& evidence = *drivers[i];
    const Description& d = evidence.description;
    const Outcome* outcome = evidence.outcome(workload, version_of_test);
    if (!outcome || !(outcome->passes() || outcome->fails()) || d.release.text.empty()) continue;
    if (previous &&
        (!in_one_line(previous->description, d) || previous->description.power_mode != d.power_mode)) {
      previous = nullptr;
      first_in_line = found.size();
    }
    for (Regression& earlier : std::span(found).subspan(first_in_line)) {
      if (!earlier.fixed && mends(earlier, *outcome)) earlier.fixed = &evidence;
    }
    while (first_in_line < found.size() && found[first_in_line].fixed) ++first_in_line;
    if (previous) {
      const auto change = change_between(*previous->outcome(workload, version_of_test), *outcome);
      if (is_worse(change) && history.compare_ages(previous->description, d) != 0)
        found.push_back({outcome, *change, previous, &evidence});
    }
    previous = &evidence;
  }
}

}  // namespace

std::optional<ChangeKind> change_between(const Outcome& before, const Outcome& after) {
  if (before.revision != after.revision) return {};
  if (before.passes() && after.fails()) return ChangeKind::broke;
  if (before.fails() && after.passes()) return ChangeKind::fixed;
  if (!before.figure || !after.figure || before.shortened || after.shortened) return {};
  const auto [low, high] = std::minmax(before.figure->value, after.figure->value);
  if (low >= high * (1 - std::max(kLeastChangeOfSpeed, before.figure->spread + after.figure->spread)))
    return {};
  const bool rose = after.figure->value > before.figure->value;
  return rose == higher_is_better(after.unit()) ? ChangeKind::faster : ChangeKind::slower;
}

bool Regression::is_in(const WorkloadSet& workloads) const {
  if (!outcome->is_test()) return true;
  const WorkloadPtr test = workloads.find(outcome->workload);
  return test && outcome->is_of(*test);
}

std::vector<Regression> regressions_in(std::span<const EvidencePtr> drivers, const History& history) {
  std::vector<Regression> found;
  if (drivers.size() < 2) return found;
  for (const WorkloadInfo& workload : kWorkloads)
    add_regressions(found, drivers, history, workload.name, kAnyRevision);
  std::set<std::pair<std::string_view, std::uint32_t>> tests;
  for (const EvidencePtr& driver : drivers) {
    for (const Outcome& outcome : driver->outcomes) {
      if (outcome.is_test()) tests.insert(outcome.key());
    }
  }
  for (const auto& [name, version] : tests) add_regressions(found, drivers, history, name, version);
  return found;
}

}  // namespace gpucensus
