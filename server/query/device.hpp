// One entry in depth, on one of its drivers.
#pragma once

#include "server/query/selection.hpp"
#include "server/store/database.hpp"

namespace gpucensus::query {

struct DeviceResult {
  const WorkloadInfo* workload = nullptr;
  const Outcome* outcome = nullptr;
  std::optional<double> faster_than;  // the share of the other entries that are slower
  bool leads = false;                 // none is clearly faster
};

struct RecentReport {
  std::string id;
  std::int64_t received = 0;
  const Evidence* driver = nullptr;
};

// It points into the index.
struct DeviceDetails {
  const Entry* entry = nullptr;
  const Evidence* driver = nullptr;
  std::vector<DeviceResult> results;  // the built-in workloads in their order, and then users' tests

  // One page of the entry's history. The first page always has `driver` among its drivers.
  std::vector<const Evidence*> drivers;
  std::vector<Regression> regressions;
  std::size_t total_regressions = 0;
  std::optional<Cursor> next;

  std::optional<Sustained> sustained;
  std::vector<RecentReport> recent_reports;
};

DeviceDetails device_details(const catalog::Index& index, const Entry& entry, const Evidence& driver,
                             const WorkloadSet& workloads, const Paging& paging);

// Adds the parts that only the database has.
void add_stored_details(DeviceDetails& details, store::Database& db, bool trusted_only);

// The entry with the best figure on a built-in workload, or null.
const Entry* leader_of(const catalog::Index& index, const WorkloadInfo& workload);

}  // namespace gpucensus::query
