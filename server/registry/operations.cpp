// Submitting, withdrawing, hiding, blocking and rebuilding.
#include "server/registry/operations.hpp"

#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "schema/time.hpp"
#include "server/store/access.hpp"

namespace gpucensus {

Submission::Submission(std::string_view json) {
  const Report report = read_json(json);
  envelope = {.id = report.id, .received = now()};
  compressed = store::compress(without_byte_order_mark(json));
  votes = catalog::votes_of(report);
}

bool same_report(std::string_view a, std::string_view b) { return a == b || read_json(a) == read_json(b); }

Change::Change(store::Database& db, catalog::Ledger::Start start, std::chrono::seconds patience)
    : db_(db), transaction_(db, store::Transaction::Kind::write, patience), ledger_(db, start) {}

bool Change::may_show(const store::Envelope& envelope) {
  return !store::is_banned(db_, store::Ban::hidden_report, envelope.id) &&
         !store::is_banned(db_, store::Ban::blocked_submitter, envelope.submitter);
}

std::optional<std::string> Change::submit(Submission& submission) {
  store::Envelope& envelope = submission.envelope;
  if (const auto earlier = store::find_report(db_, envelope.id)) return store::report_text(db_, earlier->seq);
  envelope.visible = may_show(envelope);
  envelope.seq = store::insert_report(db_, envelope, submission.compressed);
  if (envelope.visible) ledger_.append(envelope, std::move(submission.votes));
  return {};
}

Change::Withdrawal Change::withdraw(std::string_view id, std::string_view delete_hash) {
  const auto envelope = store::find_report(db_, id);
  if (!envelope) return Withdrawal::no_report;
  if (envelope->delete_hash != delete_hash)
    return envelope->visible ? Withdrawal::wrong_token : Withdrawal::no_report;
  if (envelope->visible) ledger_.count(*envelope, false);
  store::delete_report(db_, envelope->seq);
  return Withdrawal::done;
}

int Change::review(const store::Envelope& envelope) {
  const bool visible = may_show(envelope);
  if (visible == envelope.visible) return 0;
  store::set_visible(db_, envelope.seq, visible);
  ledger_.count(envelope, visible);
  return 1;
}

int Change::hide(std::string_view id, bool hidden) {
  if (!store::set_banned(db_, store::Ban::hidden_report, id, hidden)) return 0;
  const auto envelope = store::find_report(db_, id);
  return envelope ? review(*envelope) : 0;
}

int Change::block(std::string_view submitter, bool blocked) {
  if (!store::set_banned(db_, store::Ban::blocked_submitter, submitter, blocked)) return 0;
  int changed = 0;
  for (const store::Envelope& envelope : store::reports_from(db_, submitter)) changed += review(envelope);
  return changed;
}

void Change::commit() {
  ledger_.finish();
  transaction_.commit();
}

std::int64_t rebuild(store::Database& db) {
  Change change(db, catalog::Ledger::Start::empty);
  std::int64_t count = 0;
  store::for_each_report(db, [&](const store::Envelope& envelope) {
    if (!envelope.visible) return;
    change.ledger_.append(envelope, catalog::stored_votes(db, envelope));
    ++count;
  });
  change.commit();
  return count;
}

bool needs_rebuild(store::Database& db) { return store::catalog_state(db).signature != catalog::signature(); }

}  // namespace gpucensus
