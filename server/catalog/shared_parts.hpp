// Keeps one copy of what many drivers repeat, for as long as some driver has it: sets of traits, single
// properties, lists of extensions, the names of metrics, and details.
#pragma once

#include <mutex>
#include <set>

#include "schema/evidence/evidence.hpp"
#include "server/store/database.hpp"

namespace gpucensus::catalog {

// Safe on any thread.
class SharedParts {
 public:
  // Makes the evidence use the shared copies. It also gives the evidence its traits, which are read from its
  // report unless they are in memory.
  void share(store::Database& db, Evidence& evidence);

  // Frees what no driver has any more.
  void release_unused();

 private:
  using PropertyPtr = std::shared_ptr<const NamedProperty>;
  struct ByValue {
    bool operator()(const auto& a, const auto& b) const { return *a < *b; }
  };

  std::shared_ptr<const Traits> traits_for(store::Database& db, const Evidence& evidence);
  std::shared_ptr<const Traits> add(const std::string& digest, Traits traits);

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Traits>> by_digest_;
  std::set<PropertyPtr, ByValue> properties_;
  std::set<std::shared_ptr<const std::vector<std::string>>, ByValue> extension_lists_;
  std::set<SharedText> texts_;
};

}  // namespace gpucensus::catalog
