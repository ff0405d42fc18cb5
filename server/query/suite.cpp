// Finds each entry's results on a suite, and counts them by test.
#include "server/query/suite.hpp"

namespace gpucensus::query {
namespace {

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
  std::vector<const WorkloadInfo*> asked;
  for (const WorkloadPtr& test : tests) table.tests.push_back({asked.emplace_back(test.get())});
  for (const Entry* entry : entries) {
    const Evidence* driver = entry->driver_that_ran(asked);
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
