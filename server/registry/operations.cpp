// Submitting, withdrawing, hiding, blocking and rebuilding.
#include "server/registry/operations.hpp"

#include <random>

#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "server/store/access.hpp"

namespace gpucensus {
namespace {

std::vector<Run> runs_to_store(const Report& report, const store::Envelope& envelope) {
  std::vector<Run> runs =
      runs_of(report, {envelope.submitter, store::has_token(envelope.submitter), envelope.received});
  for (Run& run : runs) run.description.traits_digest = store::digest_of(*run.description.traits);
  return runs;
}

bool is_banned(store::Database& db, const store::Envelope& envelope) {
  return store::is_banned(db, store::Ban::hidden_report, envelope.id) ||
         store::is_banned(db, store::Ban::blocked_submitter, envelope.submitter);
}

bool has_hidden_suite(store::Database& db, std::span<const Run> runs) {
  const auto is_hidden = [&](std::string_view suite) { return store::is_suite_hidden(db, suite); };
  return !runs.empty() && std::ranges::any_of(split(runs[0].header.suites, " "), is_hidden);
}

// The runs of a stored report. It is nothing if the report may not be shown.
std::optional<std::vector<Run>> runs_to_show(store::Database& db, const store::Envelope& envelope) {
  if (is_banned(db, envelope)) return {};
  std::vector<Run> runs = runs_to_store(read_json(store::report_text(db, envelope.seq)), envelope);
  if (has_hidden_suite(db, runs)) return {};
  return runs;
}

}  // namespace

Submission::Submission(std::string_view json, store::Envelope sent) : envelope(std::move(sent)) {
  const Report report = read_json(json);
  envelope.id = report.id;
  compressed = store::compress(without_byte_order_mark(json));
  runs = runs_to_store(report, envelope);
  for (const Device& device : report.devices) {
    for (const Result& result : device.results) {
      if (!result.digest.empty()) tests.emplace(result.workload, result.digest);
    }
  }
}

bool same_report(std::string_view a, std::string_view b) { return a == b || read_json(a) == read_json(b); }

Edit::Edit(store::Database& db, std::chrono::seconds timeout)
    : db_(db), transaction_(db, store::Transaction::Kind::write, timeout), state_(store::catalog_state(db)) {
  store::require_own(state_);
  ++state_.change;
}

void Edit::add_runs(std::int64_t seq, std::span<const Run> runs) {
  for (const Run& run : runs) store::insert_run(db_, seq, run, state_.change);
  ++state_.reports;
  changed_ = true;
}

void Edit::remove_runs(std::int64_t seq) {
  store::delete_runs(db_, seq, state_.change);
  --state_.reports;
  changed_ = true;
}

std::optional<std::string> Edit::submit(Submission& submission) {
  store::Envelope& envelope = submission.envelope;
  if (const auto earlier = store::find_report(db_, envelope.id)) return store::report_text(db_, earlier->seq);
  envelope.visible = !is_banned(db_, envelope) && !has_hidden_suite(db_, submission.runs);
  envelope.seq = store::insert_report(db_, envelope, submission.compressed);
  if (envelope.visible) add_runs(envelope.seq, submission.runs);
  return {};
}

Edit::Withdrawal Edit::withdraw(std::string_view id, std::string_view delete_hash) {
  const auto envelope = store::find_report(db_, id);
  if (!envelope) return Withdrawal::no_report;
  if (envelope->delete_hash != delete_hash)
    return envelope->visible ? Withdrawal::wrong_token : Withdrawal::no_report;
  if (envelope->visible) remove_runs(envelope->seq);
  store::delete_report(db_, envelope->seq);
  return Withdrawal::done;
}

// Gives 1 if the report's visibility changed.
int Edit::update_visibility(const store::Envelope& envelope) {
  const auto runs = runs_to_show(db_, envelope);
  if (runs.has_value() == envelope.visible) return 0;
  store::set_visible(db_, envelope.seq, runs.has_value());
  if (runs) {
    add_runs(envelope.seq, *runs);
  } else {
    remove_runs(envelope.seq);
  }
  return 1;
}

void Edit::note_suites_changed() {
  state_.suites_change = state_.change;
  changed_ = true;
}

Edit::Publication Edit::publish(const store::StoredSuite& suite) {
  const auto owner = store::suite_owner(db_, suite.latest.name);
  if (owner && !owner->empty() && *owner != suite.owner) return Publication::taken;
  if (owner && store::is_suite_hidden(db_, suite.latest.name)) return Publication::hidden;
  store::put_suite(db_, suite);
  note_suites_changed();
  return owner ? Publication::updated : Publication::created;
}

int Edit::hide_suite(std::string_view name, bool hidden) {
  note_suites_changed();
  int changed = 0;
  if (hidden) {
    for (const std::int64_t seq : store::reports_of_suite(db_, name))
      changed += update_visibility(store::find_report(db_, seq).value());
  } else {
    store::for_each_report(db_, [&](const store::Envelope& envelope) {
      if (!envelope.visible) changed += update_visibility(envelope);
    });
  }
  return changed;
}

int Edit::hide(std::string_view id, bool hidden) {
  if (!store::set_banned(db_, store::Ban::hidden_report, id, hidden)) return 0;
  if (id.starts_with(store::kHiddenSuite)) return hide_suite(id.substr(store::kHiddenSuite.size()), hidden);
  const auto envelope = store::find_report(db_, id);
  return envelope ? update_visibility(*envelope) : 0;
}

int Edit::block(std::string_view submitter, bool blocked) {
  if (!store::set_banned(db_, store::Ban::blocked_submitter, submitter, blocked)) return 0;
  int changed = 0;
  for (const store::Envelope& envelope : store::reports_from(db_, submitter))
    changed += update_visibility(envelope);
  return changed;
}

void Edit::commit() {
  if (changed_) store::set_catalog_state(db_, state_);
  transaction_.commit();
}

std::int64_t rebuild(store::Database& db) {
  store::Transaction transaction(db, store::Transaction::Kind::write);
  store::delete_all_runs(db);
  // The epoch is random, so that no ETag of this registry is ever that of a restored or a different one.
  store::CatalogState state{store::own_signature(), std::int64_t{std::random_device{}()} + 1, 1};
  store::for_each_report(db, [&](const store::Envelope& envelope) {
    const auto runs = runs_to_show(db, envelope);
    if (runs.has_value() != envelope.visible) store::set_visible(db, envelope.seq, runs.has_value());
    if (!runs) return;
    for (const Run& run : *runs) store::insert_run(db, envelope.seq, run, state.change);
    ++state.reports;
  });
  store::set_catalog_state(db, state);
  transaction.commit();
  return state.reports;
}

bool needs_rebuild(store::Database& db) {
  return store::catalog_state(db).signature != store::own_signature();
}

}  // namespace gpucensus
