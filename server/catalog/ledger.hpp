// Keeps the derived tables in step with the visible reports, within one write transaction. Ingest,
// deletion, hiding and rebuilding all end in `finish`, which tallies each record that they touched.
#pragma once

#include <map>
#include <set>

#include "server/catalog/tally.hpp"
#include "server/store/catalog_tables.hpp"
#include "server/store/reports.hpp"

namespace gpucensus::catalog {

// Changes with the release and the list of workloads, since both shape what is derived.
const std::string& signature();

// Throws store::Error when another release made the catalog.
void require_own(const store::CatalogState& state);

class Ledger {
 public:
  enum class Start { as_it_is, empty };
  Ledger(store::Database& db, Start start);

  // For a report that is later than all others.
  void append(const store::Envelope& envelope, std::vector<Vote> votes);
  // For any stored report, as it becomes visible or stops being so.
  void count(const store::Envelope& envelope, bool visible);

  void finish();

 private:
  struct Touched {
    std::int64_t id = 0;
    Counts counts;
    std::set<std::string> stale_submitters;
  };

  std::vector<Touched*> sight(const store::Envelope& envelope, const std::vector<Vote>& votes, int step);
  std::optional<Vote> take_vote(Touched& record, const std::string& submitter);
  void cast(Touched& record, const std::string& submitter, const Vote& vote);
  void refold(const std::string& key, Touched& record, const std::string& submitter);
  void recompute(const Touched& record);

  store::Database& db_;
  store::CatalogState state_;
  std::map<std::string, Touched> touched_;
  bool changed_ = false;
};

// The votes of a stored report.
std::vector<Vote> stored_votes(store::Database& db, const store::Envelope& envelope);

}  // namespace gpucensus::catalog
