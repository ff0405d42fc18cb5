// Places a driver's figures among the others, and gathers its history and reports.
#include "server/query/device.hpp"

#include "server/store/reports.hpp"
#include "server/store/runs.hpp"

namespace gpucensus::query {
namespace {

constexpr std::size_t kRecentReports = 20;

DeviceResult place_result(const catalog::Index& index, const Entry& entry, const Evidence& driver,
                          const WorkloadInfo& workload) {
  DeviceResult result{&workload, driver.outcome(workload)};
  const auto figure = driver.figure(workload);
  if (!figure || workload.group == Group::suite) return result;
  catalog::Distribution others = index.figures(workload)->distribution;
  if (const auto own = entry.shown->figure(workload)) others.add(*own, -1);
  const int slower = others.slower_than(*figure, workload.unit);
  if (others.total() > 0) result.faster_than = static_cast<double>(slower) / others.total();
  result.leads = slower + others.count(catalog::Distribution::bin_of(*figure)) == others.total();
  return result;
}

template <class T>
std::span<const T> page_of(const std::vector<T>& items, std::size_t first, std::size_t limit) {
  const std::span<const T> rest = std::span(items).subspan(std::min(first, items.size()));
  return rest.first(std::min(limit, rest.size()));
}

}  // namespace

DeviceDetails device_details(const catalog::Index& index, const Entry& entry, const Evidence& driver,
                             const WorkloadSet& workloads, const Paging& paging) {
  DeviceDetails details{&entry, &driver};
  for (const WorkloadInfo* workload : workloads_for({&details.driver, 1}, workloads)) {
    if (driver.has_votes_on(*workload))
      details.results.push_back(place_result(index, entry, driver, *workload));
  }

  std::vector<Regression> regressions = entry.regressions;
  std::erase_if(regressions, [&](const Regression& regression) { return !regression.is_in(workloads); });
  details.total_regressions = regressions.size();
  const std::size_t longest = std::max(entry.drivers.size(), regressions.size());
  const auto first = static_cast<std::size_t>(
      std::clamp(paging.after.value_or(Cursor()).key, 0.0, static_cast<double>(longest)));
  for (const EvidencePtr& listed : page_of(entry.drivers, first, paging.limit))
    details.drivers.push_back(listed.get());
  if (first == 0 && std::ranges::count(details.drivers, &driver) == 0) details.drivers.push_back(&driver);
  std::ranges::copy(page_of(regressions, first, paging.limit), std::back_inserter(details.regressions));
  if (longest - first > paging.limit) details.next = {static_cast<double>(first + paging.limit)};
  return details;
}

void add_stored_details(DeviceDetails& details, store::Database& db, bool trusted_only) {
  const store::Transaction snapshot(db, store::Transaction::Kind::read);
  if (const auto& run = details.driver->sustained) {
    const auto report = store::visible_report(db, run->source.report_id);
    if (report && run->source.device < report->devices.size())
      details.sustained = report->devices[run->source.device].sustained;
  }

  std::vector<EvidencePtr> drivers = details.entry->drivers;
  std::ranges::stable_sort(drivers, std::greater{}, &Evidence::received);
  std::map<std::int64_t, RecentReport, std::greater<>> by_arrival;
  for (const EvidencePtr& driver : page_of(drivers, 0, kRecentReports)) {
    for (store::RecentRun& run : store::recent_runs(db, driver->description, trusted_only, kRecentReports))
      by_arrival.try_emplace(run.seq, RecentReport{std::move(run.report_id), run.received, driver.get()});
  }
  for (auto& [seq, report] : by_arrival) {
    if (details.recent_reports.size() < kRecentReports) details.recent_reports.push_back(std::move(report));
  }
}

const Entry* leader_of(const catalog::Index& index, const WorkloadInfo& workload) {
  const auto column = index.figures(workload);
  const std::vector<double>& figures = column->values;
  const auto is_better = [&](double a, double b) {
    return higher_is_better(workload.unit) ? a > b : a != 0 && (a < b || b == 0);
  };
  const auto best = std::ranges::min_element(figures, is_better);
  return best == figures.end() || *best == 0 ? nullptr : index.entries()[best - figures.begin()].get();
}

}  // namespace gpucensus::query
