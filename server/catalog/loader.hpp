// Makes each catalog from the one before it, counting again only the drivers whose runs have changed.
#pragma once

#include "server/catalog/catalog.hpp"
#include "server/catalog/shared_parts.hpp"
#include "server/store/readers.hpp"

namespace gpucensus::catalog {

// For use by one thread at a time.
class Loader {
 public:
  explicit Loader(store::Readers& readers) : readers_(readers) {}

  // The catalog of all that was committed before the call, by any process.
  CatalogPtr load();

  void release_unused() { shared_.release_unused(); }

 private:
  // Either is null if the driver has no such runs.
  struct Driver {
    EvidencePtr all, trusted;
  };
  // The drivers whose entries are made together (see schema/identity/identity.hpp), by their rows.
  struct Group {
    std::map<std::int64_t, Driver> drivers;
    std::vector<EntryPtr> all, trusted;
  };

  Driver count(store::Database& db, std::int64_t row);
  std::vector<Driver> count_all(std::span<const std::int64_t> rows);

  store::Readers& readers_;
  SharedParts shared_;
  std::map<std::string, Group> groups_;
  std::map<std::int64_t, std::string> group_of_row_;
  CatalogPtr latest_ = std::make_shared<Catalog>();
};

}  // namespace gpucensus::catalog
