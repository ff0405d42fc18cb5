// The suites that have been published.
#pragma once

#include <optional>

#include "schema/suite.hpp"
#include "server/store/database.hpp"

namespace gpucensus::store {

// Among the hidden reports' ids, a hidden suite stands as this and its name.
inline constexpr std::string_view kHiddenSuite = "suite:";

struct StoredSuite {
  SuiteListing latest;
  std::string owner;                // a submitter with a token, or empty
  std::vector<ListedTest> earlier;  // versions of tests that reports may still hold
};

// By name, the hidden ones included.
std::vector<StoredSuite> suites(Database& db);
// It is nothing if there is no such suite.
std::optional<std::string> suite_owner(Database& db, std::string_view name);
bool is_published(Database& db, std::string_view suite, std::string_view test, std::string_view digest);
bool is_suite_hidden(Database& db, std::string_view name);

// Replaces the suite's owner and latest version, and keeps all the versions that it had.
void put_suite(Database& db, const StoredSuite& suite);

}  // namespace gpucensus::store
