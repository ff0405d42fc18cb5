// The tables that are derived from the visible reports: their runs, by driver.
#pragma once

#include "schema/evidence/run.hpp"
#include "server/store/database.hpp"

namespace gpucensus::store {

struct CatalogState {
  std::string signature;           // of the release that derived the tables
  std::int64_t epoch = 0;          // new with each rebuild
  std::int64_t change = 0;         // rises with each commit
  std::int64_t reports = 0;        // that are visible
  std::int64_t suites_change = 0;  // the `change` that last published or hid a suite
};

CatalogState catalog_state(Database& db);
void set_catalog_state(Database& db, const CatalogState& state);

// It changes with the release and with the list of workloads, since both shape what is derived.
const std::string& own_signature();
// Throws Error when another release derived the tables.
void require_own(const CatalogState& state);

// Stands for the traits in a stored description.
std::string digest_of(const Traits& traits);

// These mark the drivers that they touch with `change`.
void insert_run(Database& db, std::int64_t seq, const Run& run, std::int64_t change);
void delete_runs(Database& db, std::int64_t seq, std::int64_t change);
void delete_all_runs(Database& db);

std::vector<std::int64_t> drivers_changed_since(Database& db, std::int64_t change);

// The headers of a driver's runs by the number of their report. There are none if the driver is gone.
std::map<std::int64_t, RunHeader> run_headers(Database& db, std::int64_t driver);
// The whole run. Its description has the digest of its traits, and not the traits themselves.
Run load_run(Database& db, std::int64_t driver, std::int64_t seq, const RunHeader& header);

// The numbers of the visible reports that hold tests of the suite.
std::vector<std::int64_t> reports_of_suite(Database& db, std::string_view suite);

struct RecentRun {
  std::int64_t seq = 0;
  std::string report_id;
  std::int64_t received = 0;
};

// The latest to arrive on the described driver.
std::vector<RecentRun> recent_runs(Database& db, const Description& driver, bool trusted_only,
                                   std::int64_t count);

}  // namespace gpucensus::store
