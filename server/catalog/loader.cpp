// Reads the runs of changed drivers, and makes their evidence and entries again.
#include "server/catalog/loader.hpp"

#include <future>
#include <thread>

#include "server/store/suites.hpp"

namespace gpucensus::catalog {
namespace {

// A large load, as at the start, is shared among threads. They leave connections free for requests.
constexpr std::size_t kDriversForOneThread = 1000;
constexpr std::size_t kMostThreads = 4;

void replace_entries(std::vector<EntryPtr>& entries, std::vector<EntryPtr> fresh, EntryUpdates& updates) {
  for (const EntryPtr& entry : entries) updates.try_emplace(entry->id);
  entries = std::move(fresh);
  for (const EntryPtr& entry : entries) updates[entry->id] = entry;
}

std::shared_ptr<const WorkloadSet> load_workloads(store::Database& db) {
  std::vector<SuiteListing> shown;
  for (store::StoredSuite& suite : store::suites(db)) {
    if (!store::is_suite_hidden(db, suite.latest.name)) shown.push_back(std::move(suite.latest));
  }
  return std::make_shared<WorkloadSet>(shown, WorkloadSet::Others::refused);
}

}  // namespace

Loader::Driver Loader::count(store::Database& db, std::int64_t row) {
  const store::Transaction snapshot(db, store::Transaction::Kind::read);
  const std::map<std::int64_t, RunHeader> headers = store::run_headers(db, row);
  std::vector<const RunHeader*> all, trusted;
  std::map<const RunHeader*, std::int64_t> seqs;
  for (const auto& [seq, header] : headers) {
    seqs[all.emplace_back(&header)] = seq;
    if (header.arrival.trusted) trusted.push_back(&header);
  }
  std::map<const RunHeader*, Run> loaded;
  const auto load_run = [&](const RunHeader& header) -> const Run& {
    const auto [place, added] = loaded.try_emplace(&header);
    if (added) place->second = store::load_run(db, row, seqs.at(&header), header);
    return place->second;
  };
  const auto count_runs = [&](const std::vector<const RunHeader*>& runs) -> EvidencePtr {
    if (runs.empty()) return nullptr;
    Evidence evidence = evidence_of(runs, load_run);
    shared_.share(db, evidence);
    return std::make_shared<Evidence>(std::move(evidence));
  };
  const EvidencePtr by_all = count_runs(all);
  return {by_all, trusted.size() == all.size() ? by_all : count_runs(trusted)};
}

std::vector<Loader::Driver> Loader::count_all(std::span<const std::int64_t> rows) {
  std::vector<Driver> drivers(rows.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    readers_.with([&](store::Database& db) {
      for (std::size_t i = next++; i < rows.size(); i = next++) drivers[i] = count(db, rows[i]);
    });
  };
  const std::size_t threads = std::min(
      {rows.size() / kDriversForOneThread, kMostThreads, std::size_t{std::thread::hardware_concurrency()}});
  std::vector<std::future<void>> others;
  while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
  return drivers;
}

CatalogPtr Loader::load() {
  const store::CatalogState state = readers_.with(store::catalog_state);
  const bool rebuilt = state.epoch != latest_->state.epoch;
  if (!rebuilt && state.change == latest_->state.change) return latest_;
  store::require_own(state);
  const std::vector<std::int64_t> rows = readers_.with([&](store::Database& db) {
    return store::drivers_changed_since(db, rebuilt ? 0 : latest_->state.change);
  });
  std::vector<Driver> drivers = count_all(rows);
  const bool same_suites = !rebuilt && state.suites_change == latest_->state.suites_change;
  const auto workloads = same_suites ? latest_->workloads : readers_.with(load_workloads);

  if (rebuilt) {
    groups_.clear();
    group_of_row_.clear();
  }
  std::set<std::string> changed;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto known = group_of_row_.extract(rows[i])) {
      groups_[known.mapped()].drivers.erase(rows[i]);
      changed.insert(known.mapped());
    }
    if (!drivers[i].all) continue;
    const std::string& name = group_of_row_[rows[i]] = drivers[i].all->description.group;
    groups_[name].drivers[rows[i]] = std::move(drivers[i]);
    changed.insert(name);
  }

  EntryUpdates all_updates, trusted_updates;
  for (const std::string& name : changed) {
    Group& group = groups_[name];
    std::vector<EvidencePtr> all, trusted;
    for (const auto& [row, driver] : group.drivers) {
      all.push_back(driver.all);
      if (driver.trusted) trusted.push_back(driver.trusted);
    }
    replace_entries(group.all, entries_of_group(all), all_updates);
    replace_entries(group.trusted, trusted == all ? group.all : entries_of_group(trusted), trusted_updates);
    if (all.empty()) groups_.erase(name);
  }
  return latest_ = std::make_shared<Catalog>(
             Catalog{state, Index(rebuilt ? nullptr : &latest_->all, all_updates),
                     Index(rebuilt ? nullptr : &latest_->trusted, trusted_updates), workloads});
}

}  // namespace gpucensus::catalog
