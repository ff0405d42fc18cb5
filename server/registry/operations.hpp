// Every change to a registry's reports. The server and the operator's commands both go through these.
#pragma once

#include "server/store/reports.hpp"
#include "server/store/runs.hpp"
#include "server/store/suites.hpp"

namespace gpucensus {

// A valid report, with all the work done that needs no lock.
struct Submission {
  // The envelope's id is taken from the report. Throws InvalidReport.
  Submission(std::string_view json, store::Envelope sent);

  store::Envelope envelope;
  std::string compressed;
  std::vector<Run> runs;
  std::set<std::pair<std::string, std::string>> tests;  // the users' tests in it, each with its digest
};

// Whether two valid reports say the same, however they are laid out.
bool same_report(std::string_view a, std::string_view b);

// One write transaction, which keeps the runs in step with the reports. Nothing is kept unless it is
// committed.
class Edit {
 public:
  explicit Edit(store::Database& db, std::chrono::seconds timeout = store::Transaction::kUnlimited);

  // Stores the report, or gives the text of the one that has its id already.
  std::optional<std::string> submit(Submission& submission);

  enum class Withdrawal { done, no_report, wrong_token };
  Withdrawal withdraw(std::string_view id, std::string_view delete_hash);

  // A suite without an owner is taken over by the first token that publishes it.
  enum class Publication { created, updated, taken, hidden };
  Publication publish(const store::StoredSuite& suite);

  // These give the number of reports that left the catalog or came back to it. Hiding `suite:NAME` hides that
  // suite, with every report that holds its tests.
  int hide(std::string_view id, bool hidden);
  int block(std::string_view submitter, bool blocked);

  void commit();

 private:
  int hide_suite(std::string_view name, bool hidden);
  void note_suites_changed();
  int update_visibility(const store::Envelope& envelope);
  void add_runs(std::int64_t seq, std::span<const Run> runs);
  void remove_runs(std::int64_t seq);

  store::Database& db_;
  store::Transaction transaction_;
  store::CatalogState state_;
  bool changed_ = false;
};

// Derives the runs again from the reports, and gives how many reports it read.
std::int64_t rebuild(store::Database& db);

// Whether the runs are missing or another release's.
bool needs_rebuild(store::Database& db);

}  // namespace gpucensus
