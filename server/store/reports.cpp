// SQL for the reports and their bodies.
#include "server/store/reports.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include "schema/report_json.hpp"

namespace gpucensus::store {
namespace {

constexpr int kCompressionLevel = 3;

#define SELECT_ENVELOPES "SELECT seq, id, received, submitter, delete_hash, visible FROM reports "

std::vector<Envelope> envelopes(Rows rows) {
  std::vector<Envelope> found;
  while (rows.next()) {
    found.push_back({rows.integer(0), std::string(rows.bytes(1)), rows.integer(2), std::string(rows.bytes(3)),
                     std::string(rows.bytes(4)), rows.integer(5) != 0});
  }
  return found;
}

std::optional<Envelope> only(std::vector<Envelope> found) {
  if (found.empty()) return {};
  return std::move(found[0]);
}

}  // namespace

std::string compress(std::string_view text) {
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const std::size_t size =
      ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), kCompressionLevel);
  if (ZSTD_isError(size)) throw Error(Error::Kind::other, ZSTD_getErrorName(size));
  return bytes.substr(0, size);
}

std::string decompress(std::string_view bytes, std::int64_t seq) {
  if (const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size()); size <= kMaxReportBytes) {
    std::string text(size, '\0');
    if (ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size()) == size) return text;
  }
  throw Error(Error::Kind::other,
              fmt::format("the body of report number {} is damaged: restore a backup", seq));
}

std::int64_t insert_report(Database& db, const Envelope& envelope, std::string_view compressed) {
  db.run(
      "INSERT INTO reports (id, received, submitter, delete_hash, visible) VALUES (?, ?, ?, ?, ?)",
      {envelope.id, envelope.received, envelope.submitter, envelope.delete_hash, envelope.visible ? 1 : 0});
  const std::int64_t seq = db.last_row_id();
  db.run("INSERT INTO bodies VALUES (?, ?)", {seq, Blob{compressed}});
  return seq;
}

void delete_report(Database& db, std::int64_t seq) {
  db.run("DELETE FROM reports WHERE seq = ?", {seq});
  // Deleting the row would make SQLite move its neighbours between pages, and that can leave stale copies of
  // them which even secure_delete misses. Overwriting it at the same size moves nothing.
  db.run("UPDATE bodies SET zstd = zeroblob(length(zstd)) WHERE seq = ?", {seq});
  db.note_deletion();
}

void set_visible(Database& db, std::int64_t seq, bool visible) {
  db.run("UPDATE reports SET visible = ? WHERE seq = ?", {visible ? 1 : 0, seq});
}

std::optional<Envelope> find_report(Database& db, std::string_view id) {
  return only(envelopes(db.query(SELECT_ENVELOPES "WHERE id = ?", {id})));
}

std::optional<Envelope> find_report(Database& db, std::int64_t seq) {
  return only(envelopes(db.query(SELECT_ENVELOPES "WHERE seq = ?", {seq})));
}

std::string compressed_report(Database& db, std::int64_t seq) {
  Rows rows = db.query("SELECT zstd FROM bodies WHERE seq = ?", {seq});
  return std::string(rows.next() ? rows.bytes(0) : "");
}

std::string report_text(Database& db, std::int64_t seq) {
  return decompress(compressed_report(db, seq), seq);
}

std::int64_t last_seq(Database& db) {
  Rows rows = db.query("SELECT max(seq) FROM reports");
  return rows.next() ? rows.integer(0) : 0;
}

std::optional<Report> visible_report(Database& db, std::string_view id) {
  const auto envelope = find_report(db, id);
  if (!envelope || !envelope->visible) return {};
  return read_json(report_text(db, envelope->seq));
}

std::vector<Envelope> reports_after(Database& db, std::int64_t seq) {
  return envelopes(db.query(SELECT_ENVELOPES "WHERE seq > ? ORDER BY seq LIMIT 64", {seq}));
}

std::vector<Envelope> reports_from(Database& db, std::string_view submitter) {
  return envelopes(db.query(SELECT_ENVELOPES "WHERE submitter = ? ORDER BY seq", {submitter}));
}

}  // namespace gpucensus::store
