// SQL for records, sightings and votes.
#include "server/store/catalog_tables.hpp"

namespace gpucensus::store {

CatalogState catalog_state(Database& db) {
  Rows rows = db.query("SELECT signature, epoch, change, reports FROM catalog");
  rows.next();
  return {std::string(rows.bytes(0)), rows.integer(1), rows.integer(2), rows.integer(3)};
}

void set_catalog_state(Database& db, const CatalogState& state) {
  db.run("UPDATE catalog SET signature = ?, epoch = ?, change = ?, reports = ?",
         {state.signature, state.epoch, state.change, state.reports});
}

void clear_catalog(Database& db) {
  for (const char* sql : {"DELETE FROM records", "DELETE FROM sightings", "DELETE FROM votes"}) db.run(sql);
}

OpenedRecord open_record(Database& db, std::string_view key) {
  if (Rows rows = db.query("SELECT id, counts FROM records WHERE key = ?", {key}); rows.next()) {
    return {rows.integer(0), std::string(rows.bytes(1))};
  }
  db.run("INSERT INTO records (key, change) VALUES (?, 0)", {key});
  return {db.last_row_id()};
}

void update_record(Database& db, const RecordRow& row, std::int64_t change) {
  db.run("UPDATE records SET change = ?, counts = ?, tally = ?, trusted_tally = ? WHERE id = ?",
         {change, Blob{row.counts}, Blob{row.tally}, Blob{row.trusted_tally}, row.id});
  if (row.counts.empty()) db.run("UPDATE records SET key = NULL WHERE id = ?", {row.id});
}

void records_changed_since(Database& db, std::int64_t change,
                           const std::function<void(const RecordRow&)>& visit) {
  Rows rows = db.query("SELECT id, counts, tally, trusted_tally FROM records WHERE change > ?", {change});
  while (rows.next()) visit({rows.integer(0), rows.bytes(1), rows.bytes(2), rows.bytes(3)});
}

void insert_sighting(Database& db, std::int64_t record, std::int64_t seq, std::string_view submitter,
                     std::string_view ranks) {
  db.run("INSERT INTO sightings VALUES (?, ?, ?, ?)", {record, seq, submitter, Blob{ranks}});
}

void delete_sighting(Database& db, std::int64_t record, std::int64_t seq) {
  db.run("DELETE FROM sightings WHERE record = ? AND seq = ?", {record, seq});
}

std::vector<std::int64_t> recent_sightings(Database& db, std::int64_t record, std::int64_t count) {
  std::vector<std::int64_t> found;
  Rows rows =
      db.query("SELECT seq FROM sightings WHERE record = ? ORDER BY seq DESC LIMIT ?", {record, count});
  while (rows.next()) found.push_back(rows.integer(0));
  return found;
}

void sightings_from(Database& db, std::int64_t record, std::string_view submitter,
                    const std::function<void(std::int64_t, std::string_view)>& visit) {
  Rows rows =
      db.query("SELECT seq, ranks FROM sightings WHERE record = ? AND submitter = ? ORDER BY seq DESC",
               {record, submitter});
  while (rows.next()) visit(rows.integer(0), rows.bytes(1));
}

std::optional<std::string> find_vote(Database& db, std::int64_t record, std::string_view submitter) {
  Rows rows = db.query("SELECT vote FROM votes WHERE record = ? AND submitter = ?", {record, submitter});
  if (!rows.next()) return {};
  return std::string(rows.bytes(0));
}

void put_vote(Database& db, std::int64_t record, std::string_view submitter, std::int64_t standing,
              std::int64_t seq, std::string_view vote) {
  db.run(
      "INSERT INTO votes VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (record, submitter) DO UPDATE SET standing "
      "= ?3, seq = ?4, vote = ?5",
      {record, submitter, standing, seq, Blob{vote}});
}

void delete_vote(Database& db, std::int64_t record, std::string_view submitter) {
  db.run("DELETE FROM votes WHERE record = ? AND submitter = ?", {record, submitter});
}

void recent_votes(Database& db, std::int64_t record, std::int64_t standing, std::int64_t count,
                  const std::function<void(std::string_view)>& visit) {
  Rows rows = db.query("SELECT vote FROM votes WHERE record = ? AND standing = ? ORDER BY seq DESC LIMIT ?",
                       {record, standing, count});
  while (rows.next()) visit(rows.bytes(0));
}

}  // namespace gpucensus::store
