// Takes a snapshot, reads its reports in batches, and copies it to a backup.
#include "server/store/snapshot.hpp"

#include <algorithm>

#include "server/store/new_file.hpp"

namespace gpucensus::store {
namespace {

constexpr std::size_t kBatchBytes = std::size_t{1} << 20;

struct StoredReport {
  Envelope envelope;
  std::string compressed;
};

std::vector<StoredReport> read_batch(Database& db, std::int64_t after_seq, std::int64_t last_seq) {
  const Transaction transaction(db, Transaction::Kind::read);
  std::vector<StoredReport> batch;
  std::size_t bytes = 0;
  for (const Envelope& envelope : reports_after(db, after_seq)) {
    if (envelope.seq > last_seq || bytes >= kBatchBytes) break;
    batch.push_back({envelope, compressed_report(db, envelope.seq)});
    bytes += batch.back().compressed.size();
  }
  return batch;
}

void copy_registry(Database& from, Database& to) {
  const Snapshot snapshot = take_snapshot(from);
  Transaction transaction(to, Transaction::Kind::write);
  set_address_key(to, snapshot.address_key);
  for (const Token& token : snapshot.tokens) insert_token(to, token);
  for (const std::string& id : snapshot.hidden) set_banned(to, Ban::hidden_report, id, true);
  for (const std::string& name : snapshot.blocked) set_banned(to, Ban::blocked_submitter, name, true);
  for (const StoredSuite& suite : snapshot.suites) put_suite(to, suite);
  for_each_report(from, snapshot, [&](const Envelope& envelope, std::string_view compressed) {
    insert_report(to, envelope, compressed);
  });
  transaction.commit();
}

}  // namespace

Snapshot take_snapshot(Database& db) {
  const Transaction transaction(db, Transaction::Kind::read);
  const auto names = [&](Ban ban) {
    const std::vector<std::string> list = banned(db, ban);
    return std::set(list.begin(), list.end());
  };
  return {address_key(db), tokens(db), names(Ban::hidden_report), names(Ban::blocked_submitter),
          last_seq(db),    suites(db)};
}

void for_each_report(Database& db, const Snapshot& snapshot, const ReportVisitor& visit) {
  const bool hides_suites = std::ranges::any_of(
      snapshot.hidden, [](const std::string& id) { return id.starts_with(kHiddenSuite); });
  for (auto batch = read_batch(db, 0, snapshot.last_seq); !batch.empty();
       batch = read_batch(db, batch.back().envelope.seq, snapshot.last_seq)) {
    for (auto& [envelope, compressed] : batch) {
      // The stored flag may have changed since the snapshot was taken. But it alone tells of a hidden suite.
      envelope.visible = !snapshot.hidden.contains(envelope.id) &&
                         !snapshot.blocked.contains(envelope.submitter) &&
                         (envelope.visible || !hides_suites);
      visit(envelope, compressed);
    }
  }
}

void back_up(Database& db, const std::string& path) {
  NewFile file(path, kPrivateFile);
  {
    Database copy(file.temporary_path(), Database::Mode::copy);
    copy_registry(db, copy);
  }
  file.finish();
}

}  // namespace gpucensus::store
