// Makes entries from records: which driver is shown, and what regressed.
#include "server/catalog/entry.hpp"

#include "schema/identity/driver.hpp"
#include "schema/text.hpp"

namespace gpucensus::catalog {
namespace {

// Runs of one driver differ by a few percent however steady each one was.
constexpr double kLeastSlowdown = 0.05;

std::weak_ordering compare_systems(const Description& a, const Description& b) {
  const auto order = compare_versions(a.os_version.str(), b.os_version.str());
  return order != 0 ? order : compare_versions(a.os_build.str(), b.os_build.str());
}

std::weak_ordering compare_ages(const Description& a, const Description& b) {
  const auto order = compare_versions(a.release.str(), b.release.str());
  if (order != 0 || (a.has_device() && !(a.on_android() && b.on_android()))) return order;
  return compare_systems(a, b);
}

bool same_line(const Description& a, const Description& b) {
  return a.family == b.family && a.power_mode == b.power_mode;
}

auto weight_of(const Record& record) {
  const Tally& tally = record.tally;
  return std::tuple(tally.measured && tally.support != Support::claimed, tally.measured,
                    record.submitters > 1);
}

// The last key chooses among a Jetson's power modes.
auto merit_of(const Record& record) {
  return std::tuple(weight_of(record), -static_cast<int>(record.tally.support), record.submitters,
                    record.description().rank, record.figure(*find_workload("fp32"), ""));
}

bool leads_family(const Record& record, const Record& other) {
  if (weight_of(record) != weight_of(other)) return weight_of(record) > weight_of(other);
  const auto age = compare_ages(record.description(), other.description());
  return age != 0 ? age > 0 : merit_of(record) > merit_of(other);
}

// The newest of the best-founded drivers in each family; among families, the one that works best.
const Record* best_driver(const Entry& entry) {
  const auto end = std::ranges::find_if_not(
      entry.drivers, [](const RecordPtr& record) { return record->description().has_device(); });
  const Record* best = nullptr;
  for (auto next = entry.drivers.begin(); next != end;) {
    const Record* leader = next->get();
    for (; next != end && (*next)->description().family == leader->description().family; ++next) {
      if (leads_family(**next, *leader)) leader = next->get();
    }
    if (!best || merit_of(*leader) > merit_of(*best)) best = leader;
  }
  return best;
}

// On a board a missing runtime is a package that was not installed. On Android an update can remove it.
// A crash that the probe saw is a measurement, so imports alone never displace it.
bool supersedes(const Record& absence, const Record& driver, const Entry& entry) {
  const Description& d = absence.description();
  if (d.rank < kProbeRank || entry.outvoted(absence)) return false;
  const auto probed = [](const RecordPtr& other) {
    return other->description().has_device() && other->description().rank >= kProbeRank;
  };
  if (d.runtime == RuntimeStatus::failed && std::ranges::none_of(entry.drivers, probed)) return true;
  const auto earlier = [&](const RecordPtr& other) {
    const Description& o = other->description();
    return !o.has_device() || o.os_version.empty() || compare_systems(o, d) < 0;
  };
  return d.on_android() && !driver.description().os_version.empty() &&
         (absence.submitters > 1 || driver.submitters == 1) && std::ranges::all_of(entry.drivers, earlier);
}

const Record* shown_driver(const Entry& entry) {
  const Record* driver = best_driver(entry);
  const auto absence = std::ranges::find_if(
      entry.drivers, [](const RecordPtr& record) { return !record->description().has_device(); });
  if (absence == entry.drivers.end()) return driver;
  return !driver || supersedes(**absence, *driver, entry) ? absence->get() : driver;
}

bool is_worse(const Outcome& after, const Outcome& before, const WorkloadInfo& workload) {
  if (after.fails()) return true;
  if (!after.has_figure() || !before.has_figure()) return false;
  const double margin = std::max(kLeastSlowdown, before.spread.value() + after.spread.value());
  const double was = before.median.value();
  const double is = after.median.value();
  return higher_is_better(workload.unit) ? is < was * (1 - margin) : was < is * (1 - margin);
}

void find_regressions(Entry& entry, const WorkloadInfo& workload) {
  const auto outcome = [&](const Record* record) -> const Outcome& {
    return *record->tally.outcomes[index_of(workload)];
  };
  const Record* previous = nullptr;
  bool open = false;  // the latest regression is of this line, and not fixed
  for (std::size_t i = entry.drivers.size(); i-- > 0;) {
    const Record* record = entry.drivers[i].get();
    const auto& evidence = record->tally.outcomes[index_of(workload)];
    if (!evidence || !evidence->current || record->description().release.empty()) continue;
    if (!evidence->passes() && !evidence->fails()) continue;
    if (!previous || !same_line(previous->description(), record->description())) {
      open = false;
    } else if (outcome(previous).passes() && is_worse(*evidence, outcome(previous), workload) &&
               compare_ages(previous->description(), record->description()) != 0) {
      open = true;
      entry.regressions.push_back({&workload, previous, record});
    } else if (open) {
      Regression& regression = entry.regressions.back();
      if (outcome(regression.after).fails() ? evidence->passes()
                                            : !is_worse(*evidence, outcome(regression.before), workload)) {
        regression.fixed = record;
        open = false;
      }
    }
    previous = record;
  }
}

// A record that names no chip joins the model's entries: all of them, or those of the GPU maker that it
// names. Where there is none it has the group's own id.
bool belongs_to(Text id, const Description& d, std::span<const RecordPtr> records) {
  if (!d.unplaced) return d.entry == id;
  if (!d.has_device()) return true;
  bool fits_any = false;
  for (const RecordPtr& record : records) {
    const Description& other = record->description();
    if (other.unplaced || (!d.vendor.empty() && other.vendor != d.vendor)) continue;
    if (other.entry == id) return true;
    fits_any = true;
  }
  return !fits_any && d.entry == id;
}

EntryPtr make_entry(Text id, std::span<const RecordPtr> records) {
  auto entry = std::make_shared<Entry>();
  entry->id = id;
  for (const RecordPtr& record : records) {
    if (!belongs_to(id, record->description(), records)) continue;
    entry->drivers.push_back(record);
    entry->reports += record->counts.reports - record->counts.shared_reports;
    entry->updated = std::max(entry->updated, record->tally.updated);
  }
  entry->shown = shown_driver(*entry);
  const Description& shown = entry->shown->description();
  const auto names_it = [&](const RecordPtr& record) { return record->description().entry == id; };
  entry->identity =
      shown.entry == id ? &shown : &(*std::ranges::find_if(entry->drivers, names_it))->description();

  const Description& d = *entry->identity;
  entry->name = d.model.empty()  ? d.chip.str()
                : d.chip.empty() ? d.model.str()
                                 : d.model.str() + " · " + d.chip.str();
  const Text soc = d.model.empty() ? Text() : d.soc;
  for (const Text text : {d.model, d.chip, d.vendor, soc, d.name, shown.family}) {
    const std::string word = searchable(text.str());
    if (entry->search_text.find(word) == std::string::npos) entry->search_text += word + " ";
  }
  if (entry->drivers.size() > 1) {
    for (const WorkloadInfo& workload : kWorkloads) find_regressions(*entry, workload);
  }
  return entry;
}

}  // namespace

bool Entry::outvoted(const Record& record) const {
  const Description& absent = record.description();
  return !absent.has_device() && std::ranges::any_of(drivers, [&](const RecordPtr& other) {
    const Description& d = other->description();
    if (!d.has_device() || d.os_build != absent.os_build) return false;
    return !d.os_build.empty() || (d.os == absent.os && d.os_version == absent.os_version);
  });
}

bool Entry::disputed() const {
  return shown->tally.disputed ||
         std::ranges::any_of(drivers, [&](const RecordPtr& record) { return outvoted(*record); });
}

bool in_history_order(const RecordPtr& a, const RecordPtr& b) {
  const Description& x = a->description();
  const Description& y = b->description();
  const auto line = [](const Description& d) {
    return std::tuple(!d.has_device(), std::string_view(d.family.str()),
                      std::string_view(d.power_mode.str()));
  };
  if (line(x) != line(y)) return line(x) < line(y);
  if (const auto order = compare_versions(x.release.str(), y.release.str()); order != 0) return order > 0;
  if (const auto order = compare_systems(x, y); order != 0) return order > 0;
  return std::tie(x.driver_id.str(), x.entry.str()) < std::tie(y.driver_id.str(), y.entry.str());
}

std::vector<EntryPtr> entries_of(std::span<const RecordPtr> records) {
  std::vector<Text> ids;
  for (const RecordPtr& record : records) {
    const Description& d = record->description();
    if (d.has_device() && std::ranges::count(ids, d.entry) == 0 && belongs_to(d.entry, d, records))
      ids.push_back(d.entry);
  }
  if (ids.empty() && !records.empty()) ids.push_back(records.front()->description().entry);
  std::vector<EntryPtr> entries;
  entries.reserve(ids.size());
  for (const Text id : ids) entries.push_back(make_entry(id, records));
  return entries;
}

std::string searchable(std::string_view text) {
  std::string result;
  bool gap = false;
  for (const char c : text) {
    const bool kept = is_letter(c) || is_digit(c) || !is_ascii(c);
    if (gap && is_digit(c) && !result.empty() && is_digit(result.back())) result += '.';
    if (kept) result += lower(c);
    gap = !kept;
  }
  return result;
}

}  // namespace gpucensus::catalog
