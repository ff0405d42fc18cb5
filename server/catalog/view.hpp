// The catalog in memory. It follows the database, whichever process wrote to it.
#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "server/catalog/index.hpp"
#include "server/store/catalog_tables.hpp"

namespace gpucensus::catalog {

class View {
 public:
  // Afterwards the view holds everything that was committed before the call.
  store::CatalogState follow(store::Database& db);

  // Changes wait while `action` runs. Entries never change, so it may keep any that it likes.
  template <class Action>
  auto read(Action action) const {
    const auto lock = [&] {
      const std::lock_guard turn(turnstile_);
      return std::shared_lock(index_mutex_);
    }();
    return action(index_);
  }

 private:
  struct Group {
    std::vector<RecordPtr> records;  // in history order
    std::vector<EntryPtr> entries;
  };

  std::shared_ptr<const Traits> traits_of(store::Database& db, const Description& description);
  RecordPtr load(store::Database& db, const store::RecordRow& row);
  void forget(std::int64_t record_id);
  void publish();

  std::mutex follow_mutex_;  // for all from here to the index
  store::CatalogState state_;
  std::unordered_map<Text, Group> groups_;
  std::unordered_map<std::int64_t, Text> group_of_record_;
  std::map<TraitsDigest, std::weak_ptr<const Traits>> traits_;
  std::vector<Text> changed_groups_;

  mutable std::mutex turnstile_;  // keeps a stream of readers from holding a change off for ever
  mutable std::shared_mutex index_mutex_;
  Index index_;
};

}  // namespace gpucensus::catalog
