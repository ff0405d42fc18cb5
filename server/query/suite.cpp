// Finds each entry's results on a suite, and counts them by test.
#include "server/query/suite.hpp"

namespace gpucensus::query {
namespace {

const Evidence* driver_that_ran(const Entry& entry, std::span<const WorkloadPtr> tests) {
  const auto ran = [&](const Evidence& driver) {
    return driver.tested &&
           std::ranges::any_of(tests, [&](const WorkloadPtr& test) { return driver.has_votes_on(*test); });
  };
  if (ran(*entry.shown)) return entry.shown;
  const auto newest =
      std::ranges::find_if(entry.drivers, [&](const EvidencePtr& driver) { return ran(*driver); });
  return newest == entry.drivers.end() ? nullptr : newest->get();
}

void count(TestTotals& totals, const Outcome* outcome) {
  ++(!outcome                                 ? totals.unknown
     : outcome->passes()                      ? totals.passed
     : outcome->fails()                       ? totals.failed
     : outcome->status == Status::unsupported ? totals.unsupported
                                              : totals.unknown);
}

}  // namespace

SuiteTable suite_table(std::string name, std::span<const WorkloadPtr> tests,
                       std::span<const Entry* const> entries, const Paging& paging) {
  SuiteTable table{std::move(name)};
  for (const WorkloadPtr& test : tests) table.tests.push_back({test.get()});
  for (const Entry* entry : entries) {
    const Evidence* driver = driver_that_ran(*entry, tests);
    if (!driver) continue;
    ++table.total;
    for (TestTotals& totals : table.tests) count(totals, driver->outcome(*totals.test));
    if (paging.after && entry->id <= paging.after->id) continue;
    if (table.rows.size() < paging.limit) {
      table.rows.push_back({entry, driver});
    } else if (!table.next) {
      table.next = {0, table.rows.back().entry->id};
    }
  }
  return table;
}

}  // namespace gpucensus::query
