// Reads a whole registry as it was at one moment, for an export or a backup. The reader may be slow or stall,
// so no transaction stays open while it works: an open one would make the write-ahead log grow without bound,
// and would keep withdrawn reports on disk.
#pragma once

#include <functional>
#include <set>

#include "server/store/access.hpp"
#include "server/store/reports.hpp"
#include "server/store/suites.hpp"

namespace gpucensus::store {

// Reports are never edited, so the number of the last one is enough to fix which of them belong.
struct Snapshot {
  std::string address_key;
  std::vector<Token> tokens;
  std::set<std::string> hidden;
  std::set<std::string> blocked;
  std::int64_t last_seq = 0;
  std::vector<StoredSuite> suites;
};

Snapshot take_snapshot(Database& db);

// Visits the snapshot's reports in the order of arrival. One that has been withdrawn since is left out.
using ReportVisitor = std::function<void(const Envelope& envelope, std::string_view compressed)>;
void for_each_report(Database& db, const Snapshot& snapshot, const ReportVisitor& visit);

// Writes a snapshot to a new database. That has no catalog yet: the first command that needs one derives it.
void back_up(Database& db, const std::string& path);

}  // namespace gpucensus::store
