// Keeps one copy of each set of traits, and of each property, for as long as some driver has it.
#pragma once

#include <mutex>
#include <set>

#include "schema/evidence/evidence.hpp"
#include "server/store/database.hpp"

namespace gpucensus::catalog {

// Safe on any thread.
class SharedTraits {
 public:
  // The traits of the evidence's description. They are read from its report unless they are in memory.
  std::shared_ptr<const Traits> get(store::Database& db, const Evidence& evidence);

  // Frees what no driver has any more.
  void release_unused();

 private:
  using PropertyPtr = std::shared_ptr<const NamedProperty>;
  struct ByValue {
    bool operator()(const PropertyPtr& a, const PropertyPtr& b) const { return *a < *b; }
  };

  std::shared_ptr<const Traits> add(const std::string& digest, Traits traits);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Traits>> by_digest_;
  std::set<PropertyPtr, ByValue> properties_;
};

}  // namespace gpucensus::catalog
