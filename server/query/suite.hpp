// A suite's tests against the devices that have run them.
#pragma once

#include "server/query/selection.hpp"

namespace gpucensus::query {

struct TestTotals {
  const WorkloadInfo* test = nullptr;
  int passed = 0, failed = 0, unsupported = 0, unknown = 0;  // devices
};

struct SuiteRow {
  const Entry* entry = nullptr;
  const Evidence* driver = nullptr;
};

// It points into the catalog.
struct SuiteTable {
  std::string name;
  std::vector<TestTotals> tests;  // over all the devices, and not only this page's
  std::vector<SuiteRow> rows;
  std::size_t total = 0;
  std::optional<Cursor> next;
};

// Takes the entries in the order of their ids. It leaves out those that have run none of these tests.
SuiteTable suite_table(std::string name, std::span<const WorkloadPtr> tests,
                       std::span<const Entry* const> entries, const Paging& paging);

}  // namespace gpucensus::query
