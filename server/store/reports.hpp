// The reports, kept whole and compressed.
#pragma once

#include <optional>
#include <vector>

#include "schema/report.hpp"
#include "server/store/database.hpp"

namespace gpucensus::store {

// What the registry knows about a report, beside its text.
struct Envelope {
  std::int64_t seq = 0;
  std::string id;
  std::int64_t received = 0;
  std::string submitter;
  std::string delete_hash;
  bool visible = true;
};

std::string compress(std::string_view text);
// `seq` names the report in the error for a damaged body.
std::string decompress(std::string_view bytes, std::int64_t seq);

// Gives the report's seq.
std::int64_t insert_report(Database& db, const Envelope& envelope, std::string_view compressed);
void delete_report(Database& db, std::int64_t seq);
void set_visible(Database& db, std::int64_t seq, bool visible);

std::optional<Envelope> find_report(Database& db, std::string_view id);
std::optional<Envelope> find_report(Database& db, std::int64_t seq);
std::string compressed_report(Database& db, std::int64_t seq);
std::string report_text(Database& db, std::int64_t seq);
std::optional<Report> visible_report(Database& db, std::string_view id);

// The seq of the newest report, or 0.
std::int64_t last_seq(Database& db);

// The next few reports in the order of arrival. The list is empty after the last report.
std::vector<Envelope> reports_after(Database& db, std::int64_t seq);
std::vector<Envelope> reports_from(Database& db, std::string_view submitter);

template <class Visit>
void for_each_report(Database& db, Visit visit) {
  for (auto batch = reports_after(db, 0); !batch.empty(); batch = reports_after(db, batch.back().seq)) {
    for (const Envelope& envelope : batch) visit(envelope);
  }
}

}  // namespace gpucensus::store
