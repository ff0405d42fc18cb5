// The derived tables. Their blobs are the catalog's business (server/catalog/codec.hpp).
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/store/database.hpp"

namespace gpucensus::store {

struct CatalogState {
  std::string signature;
  std::int64_t epoch = 0;
  std::int64_t change = 0;
  std::int64_t reports = 0;  // that are visible
};

CatalogState catalog_state(Database& db);
void set_catalog_state(Database& db, const CatalogState& state);
void clear_catalog(Database& db);

// Empty counts mean that the record is gone.
struct RecordRow {
  std::int64_t id = 0;
  std::string_view counts;
  std::string_view tally;
  std::string_view trusted_tally;
};

struct OpenedRecord {
  std::int64_t id = 0;
  std::string counts;  // empty for a new one
};

OpenedRecord open_record(Database& db, std::string_view key);
void update_record(Database& db, const RecordRow& row, std::int64_t change);
void records_changed_since(Database& db, std::int64_t change,
                           const std::function<void(const RecordRow&)>& visit);

void insert_sighting(Database& db, std::int64_t record, std::int64_t seq, std::string_view submitter,
                     std::string_view ranks);
void delete_sighting(Database& db, std::int64_t record, std::int64_t seq);
// Both give the newest first.
std::vector<std::int64_t> recent_sightings(Database& db, std::int64_t record, std::int64_t count);
void sightings_from(Database& db, std::int64_t record, std::string_view submitter,
                    const std::function<void(std::int64_t seq, std::string_view ranks)>& visit);

std::optional<std::string> find_vote(Database& db, std::int64_t record, std::string_view submitter);
void put_vote(Database& db, std::int64_t record, std::string_view submitter, std::int64_t standing,
              std::int64_t seq, std::string_view vote);
void delete_vote(Database& db, std::int64_t record, std::string_view submitter);
void recent_votes(Database& db, std::int64_t record, std::int64_t standing, std::int64_t count,
                  const std::function<void(std::string_view)>& visit);

}  // namespace gpucensus::store
