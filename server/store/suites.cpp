// SQL for suites and their tests.
#include "server/store/suites.hpp"

#include "server/store/access.hpp"
#include "server/store/columns.hpp"

namespace gpucensus::store {

std::vector<StoredSuite> suites(Database& db) {
  std::vector<StoredSuite> all;
  // A database is backed up as it is, so it may be from before there were suites.
  if (!db.query("SELECT 1 FROM sqlite_master WHERE name = 'suites'").next()) return all;
  Rows rows = db.query(
      "SELECT suite, owner, suite_tests.name, digest, timed, place IS NOT NULL "
      "FROM suite_tests JOIN suites ON suite = suites.name ORDER BY suite, place, suite_tests.name, digest");
  while (rows.next()) {
    StoredSuite suite;
    ListedTest test;
    bool latest = false;
    from_row(rows, suite.latest.name, suite.owner, test.name, test.digest, test.timed, latest);
    if (all.empty() || all.back().latest.name != suite.latest.name) all.push_back(std::move(suite));
    (latest ? all.back().latest.tests : all.back().earlier).push_back(std::move(test));
  }
  return all;
}

std::optional<std::string> suite_owner(Database& db, std::string_view name) {
  Rows rows = db.query("SELECT owner FROM suites WHERE name = ?", {name});
  if (!rows.next()) return {};
  return std::string(rows.bytes(0));
}

bool is_published(Database& db, std::string_view suite, std::string_view test, std::string_view digest) {
  return db
      .query("SELECT 1 FROM suite_tests WHERE suite = ? AND name = ? AND digest = ?", {suite, test, digest})
      .next();
}

bool is_suite_hidden(Database& db, std::string_view name) {
  return is_banned(db, Ban::hidden_report, std::string(kHiddenSuite).append(name));
}

void put_suite(Database& db, const StoredSuite& suite) {
  const std::string& name = suite.latest.name;
  const auto put_test = [&](const ListedTest& test, std::optional<std::size_t> place) {
    db.run("REPLACE INTO suite_tests VALUES (?, ?, ?, ?, ?)",
           to_row(name, test.name, test.digest, test.timed, place));
  };
  db.run("REPLACE INTO suites VALUES (?, ?)", {name, suite.owner});
  db.run("UPDATE suite_tests SET place = NULL WHERE suite = ?", {name});
  for (const ListedTest& test : suite.earlier) put_test(test, {});
  for (std::size_t i = 0; i < suite.latest.tests.size(); ++i) put_test(suite.latest.tests[i], i);
}

}  // namespace gpucensus::store
