// A few entries side by side, each on the driver that it shows.
#pragma once

#include "schema/evidence/entry.hpp"

namespace gpucensus::query {

struct ComparisonRow {
  std::string name;
  const WorkloadInfo* workload = nullptr;  // for a row of results
  std::vector<Property> values;            // one for each entry; monostate is unknown
  bool differs = false;
};

struct Comparison {
  std::vector<const Entry*> entries;
  // A result is a figure, or else the name of a status.
  std::vector<ComparisonRow> summary, results, extensions, properties;
};

// A row in which nothing is known is left out.
Comparison compare(std::vector<const Entry*> entries, const WorkloadSet& workloads, bool differences_only);

}  // namespace gpucensus::query
