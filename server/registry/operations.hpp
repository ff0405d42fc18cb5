// Every change to a registry's reports. The server and the operator's commands both go through these.
#pragma once

#include "server/catalog/ledger.hpp"

namespace gpucensus {

// A valid report, with all the work done that needs no lock.
struct Submission {
  // Throws InvalidReport.
  explicit Submission(std::string_view json);

  store::Envelope envelope;  // the caller fills in the submitter and the delete hash
  std::string compressed;
  std::vector<catalog::Vote> votes;
};

// Whether two valid reports say the same, however they are laid out.
bool same_report(std::string_view a, std::string_view b);

// One write transaction. Nothing is kept unless it is committed.
class Change {
 public:
  explicit Change(store::Database& db, catalog::Ledger::Start start = catalog::Ledger::Start::as_it_is,
                  std::chrono::seconds patience = store::Transaction::kUnlimited);

  // Stores the report, or gives the text of the one that has its id already.
  std::optional<std::string> submit(Submission& submission);

  enum class Withdrawal { done, no_report, wrong_token };
  Withdrawal withdraw(std::string_view id, std::string_view delete_hash);

  // These give the number of reports that left the catalog or came back to it.
  int hide(std::string_view id, bool hidden);
  int block(std::string_view submitter, bool blocked);

  void commit();

 private:
  friend std::int64_t rebuild(store::Database& db);

  bool may_show(const store::Envelope& envelope);
  int review(const store::Envelope& envelope);

  store::Database& db_;
  store::Transaction transaction_;
  catalog::Ledger ledger_;
};

// Derives the catalog again from the reports, and gives how many it read.
std::int64_t rebuild(store::Database& db);

// Whether the catalog is missing or another release's.
bool needs_rebuild(store::Database& db);

}  // namespace gpucensus
