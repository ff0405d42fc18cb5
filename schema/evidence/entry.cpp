// Gathers drivers into entries, and chooses the driver that each entry shows.
#include "schema/evidence/entry.hpp"

#include <map>

#include "schema/version.hpp"

namespace gpucensus {
namespace {

bool has_device(const EvidencePtr& driver) { return driver->description.has_device(); }

// How well founded the evidence is. A short run that passed says little, but any failure says much.
auto weight_of(const Evidence& driver) {
  const bool conclusive = driver.core_passed || driver.failed > 0 || driver.tied_on_failure;
  return std::tuple(conclusive, driver.measured, driver.confirmed);
}

// The last key chooses among a Jetson's power modes.
auto merit_of(const Evidence& driver) {
  static constexpr const WorkloadInfo* kFp32 = find_workload("fp32");
  return std::tuple(weight_of(driver), -static_cast<int>(driver.support), driver.submitters, driver.authority,
                    driver.figure(*kFp32));
}

bool leads_family(const Evidence& driver, const Evidence& other, const History& history) {
  if (weight_of(driver) != weight_of(other)) return weight_of(driver) > weight_of(other);
  const auto age = history.compare_ages(driver.description, other.description);
  return age != 0 ? age > 0 : merit_of(driver) > merit_of(other);
}

// Each family is led by the newest of its best-founded drivers. Of those, this is the one that works best.
const Evidence* best_driver(const Entry& entry) {
  std::map<std::string_view, const Evidence*> leaders;
  for (const EvidencePtr& driver : entry.drivers) {
    if (!has_device(driver)) continue;
    const Evidence*& leader = leaders[driver->description.family];
    if (!leader || leads_family(*driver, *leader, entry.history)) leader = driver.get();
  }
  const Evidence* best = nullptr;
  for (const auto& [family, leader] : leaders) {
    if (!best || merit_of(*leader) > merit_of(*best)) best = leader;
  }
  return best;
}

// A crash that the probe saw is a measurement, so an import does not refute it.
bool can_refute(const Evidence& driver, const Evidence& missing) {
  return missing.description.runtime != RuntimeStatus::failed || driver.authority >= Authority::short_probe;
}

// On a board, a missing runtime is a package that was not installed. On Android, an update can remove it.
bool is_removed_by_update(const Evidence& missing, const Evidence& driver, const Entry& entry) {
  const auto brings_it_back = [&](const EvidencePtr& other) {
    const Description& d = other->description;
    return d.has_device() && !d.os_version.empty() && can_refute(*other, missing) &&
           (other->confirmed || !missing.confirmed) &&
           entry.history.compare_systems(d, missing.description) >= 0;
  };
  return missing.description.on_android() && !driver.description.os_version.empty() &&
         entry.history.compare_systems(driver.description, missing.description) < 0 &&
         std::ranges::none_of(entry.drivers, brings_it_back);
}

void choose_shown(Entry& entry) {
  const Evidence* driver = entry.shown = best_driver(entry);
  for (const EvidencePtr& other : entry.drivers) {
    const Description& d = other->description;
    if (d.has_device() && in_one_line(d, driver->description) &&
        entry.history.compare_ages(d, driver->description) > 0)
      entry.newer.push_back(other.get());
  }
  for (const EvidencePtr& missing : entry.drivers) {
    if (has_device(missing) || entry.outvoted(*missing)) continue;
    const auto refutes = [&](const EvidencePtr& other) {
      return has_device(other) && can_refute(*other, *missing);
    };
    const bool unrefuted = std::ranges::none_of(entry.drivers, refutes);
    if (!unrefuted && !is_removed_by_update(*missing, *driver, entry)) continue;
    if (unrefuted || missing->confirmed || !driver->confirmed) {
      entry.shown = missing.get();
      entry.newer.clear();
      return;
    }
    entry.newer.push_back(missing.get());
  }
}

bool has_run_any(const Evidence& driver, std::span<const WorkloadInfo* const> tests) {
  return driver.tested &&
         std::ranges::any_of(tests, [&](const WorkloadInfo* test) { return driver.has_votes_on(*test); });
}

// Goes from the shown driver back through its line. The first pass or failure on each workload settles it,
// except that an unconfirmed pass does not clear a confirmed failure.
std::vector<OpenFailure> open_failures_of(const Entry& entry) {
  const Description& shown = entry.shown->description;
  std::vector<const Evidence*> earlier;
  for (const EvidencePtr& driver : entry.drivers) {
    const Description& d = driver->description;
    if (driver.get() != entry.shown && d.has_device() && in_one_line(d, shown) &&
        entry.history.compare_ages(d, shown) <= 0)
      earlier.push_back(driver.get());
  }
  std::ranges::stable_sort(earlier, [](const Evidence* a, const Evidence* b) {
    return compare_versions(a->description.release.text, b->description.release.text) > 0;
  });

  std::vector<OpenFailure> open;
  if (earlier.empty()) return open;
  for (const WorkloadInfo& workload : kWorkloads) {
    const Outcome* own = entry.shown->outcome(workload.name);
    if (own && (own->fails() || (own->passes() && own->confirmed))) continue;
    bool passed_unconfirmed = own && own->passes();
    for (const Evidence* driver : earlier) {
      const Outcome* outcome = driver->outcome(workload.name);
      if (!outcome) continue;
      if (outcome->fails() && (outcome->confirmed || !passed_unconfirmed)) open.push_back({driver, outcome});
      if (outcome->fails() || (outcome->passes() && outcome->confirmed)) break;
      passed_unconfirmed |= outcome->passes();
    }
  }
  return open;
}

// A driver whose report names no chip joins the model's entries: all of them, or those of the GPU maker that
// it names. Where there is none, it has an entry under the group's own id.
bool belongs_to(std::string_view id, const Description& d, std::span<const EvidencePtr> group) {
  if (!d.unplaced) return d.entry == id;
  if (!d.has_device()) return true;
  bool fits_any = false;
  for (const EvidencePtr& driver : group) {
    const Description& other = driver->description;
    if (other.unplaced || (!d.vendor.empty() && other.vendor != d.vendor)) continue;
    if (other.entry == id) return true;
    fits_any = true;
  }
  return !fits_any && d.entry == id;
}

EntryPtr make_entry(std::string_view id, std::span<const EvidencePtr> group, const History& history) {
  Entry entry{.id = std::string(id)};
  for (const EvidencePtr& driver : group) {
    if (!belongs_to(id, driver->description, group)) continue;
    entry.drivers.push_back(driver);
    entry.reports += driver->reports - driver->repeated_reports;
    entry.received = std::max(entry.received, driver->received);
  }
  entry.history = history;
  choose_shown(entry);
  if (entry.shown->description.has_device()) entry.open_failures = open_failures_of(entry);
  entry.support = entry.shown->support;
  if (!entry.open_failures.empty() && entry.support == Support::verified) entry.support = Support::partial;
  entry.disputed = entry.shown->disputed || std::ranges::any_of(entry.drivers, [&](const EvidencePtr& d) {
                     return entry.outvoted(*d);
                   });
  entry.regressions = regressions_in(entry.drivers, history);

  const auto names_it = [&](const EvidencePtr& driver) { return driver->description.entry == id; };
  const Description& d = entry.shown->description.entry == id
                             ? entry.shown->description
                             : (*std::ranges::find_if(entry.drivers, names_it))->description;
  entry.identity = &d;
  entry.name = d.model.empty() ? d.chip : d.chip.empty() ? d.model : d.model + " · " + d.chip;
  return std::make_shared<Entry>(std::move(entry));
}

}  // namespace

bool is_confirmed(const Evidence& driver, std::span<const WorkloadInfo* const> tests) {
  if (!has_run_any(driver, tests)) return driver.confirmed;
  return std::ranges::any_of(tests, [&](const WorkloadInfo* test) {
    const Outcome* outcome = driver.outcome(*test);
    return outcome && outcome->confirmed;
  });
}

const Evidence* Entry::driver_that_ran(std::span<const WorkloadInfo* const> tests) const {
  const auto standing = [&](const Evidence& driver) {
    return std::pair(in_one_line(driver.description, shown->description), is_confirmed(driver, tests));
  };
  const Evidence* best = has_run_any(*shown, tests) ? shown : nullptr;
  for (const EvidencePtr& driver : drivers) {
    if (driver.get() == shown || !has_run_any(*driver, tests)) continue;
    if (!best || standing(*driver) > standing(*best) ||
        (standing(*driver) == standing(*best) &&
         history.compare_ages(driver->description, best->description) > 0)) {
      best = driver.get();
    }
  }
  return best;
}

const Evidence& Entry::driver_for(std::span<const WorkloadInfo* const> workloads) const {
  const auto is_test = [](const WorkloadInfo* workload) { return workload->group == Group::suite; };
  const Evidence* ran = std::ranges::any_of(workloads, is_test) ? driver_that_ran(workloads) : nullptr;
  if (!ran || !shown->description.has_device() || !in_one_line(ran->description, shown->description))
    return *shown;
  // A pass on an earlier driver says nothing of the shown one.
  const bool outdated =
      history.compare_ages(ran->description, shown->description) < 0 && !has_run_any(*shown, workloads);
  return outdated ? *shown : *ran;
}

const Evidence* Entry::failing_update() const {
  const auto found = std::ranges::find_if(
      newer, [](const Evidence* driver) { return driver->failed > 0 || !driver->description.has_device(); });
  return found == newer.end() ? nullptr : *found;
}

bool Entry::outvoted(const Evidence& evidence) const {
  const Description& missing = evidence.description;
  return !missing.has_device() && std::ranges::any_of(drivers, [&](const EvidencePtr& other) {
    const Description& d = other->description;
    if (!d.has_device() || d.os_build != missing.os_build || !can_refute(*other, evidence)) return false;
    return !d.os_build.empty() || (d.os == missing.os && d.os_version == missing.os_version);
  });
}

std::vector<EntryPtr> entries_of_group(std::vector<EvidencePtr> drivers) {
  History history;
  for (const EvidencePtr& driver : drivers) history.add(driver->description);
  std::ranges::sort(drivers, [&](const EvidencePtr& a, const EvidencePtr& b) {
    return history.in_order(a->description, b->description);
  });
  std::vector<std::string_view> ids;
  for (const EvidencePtr& driver : drivers) {
    const Description& d = driver->description;
    if (d.has_device() && std::ranges::count(ids, d.entry) == 0 && belongs_to(d.entry, d, drivers))
      ids.emplace_back(d.entry);
  }
  if (ids.empty() && !drivers.empty()) ids.emplace_back(drivers.front()->description.entry);
  std::vector<EntryPtr> entries;
  entries.reserve(ids.size());
  for (const std::string_view id : ids) entries.push_back(make_entry(id, drivers, history));
  return entries;
}

std::vector<EntryPtr> entries_of(std::vector<Run> runs) {
  std::map<std::pair<std::string, std::string>, std::vector<Run>> by_driver;
  for (Run& run : runs)
    by_driver[{run.description.entry, run.description.driver_id}].push_back(std::move(run));
  std::map<std::string, std::vector<EvidencePtr>> by_group;
  for (const auto& [key, own] : by_driver)
    by_group[own.front().description.group].push_back(std::make_shared<Evidence>(evidence_of(own)));
  std::vector<EntryPtr> entries;
  for (auto& [group, drivers] : by_group)
    std::ranges::move(entries_of_group(std::move(drivers)), std::back_inserter(entries));
  std::ranges::sort(entries, {}, &Entry::id);
  return entries;
}

}  // namespace gpucensus
