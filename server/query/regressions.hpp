// The regressions of many entries, a page at a time.
#pragma once

#include "server/query/selection.hpp"

namespace gpucensus::query {

struct RegressionPage {
  std::vector<std::pair<const Entry*, const Regression*>> items;
  std::size_t total = 0;
  std::optional<Cursor> next;  // an entry's id, and how many of its regressions have been given
};

// Takes the entries in the order of their ids.
inline RegressionPage page_regressions(std::span<const Entry* const> entries, const WorkloadSet& workloads,
                                       const Paging& paging) {
  RegressionPage page;
  const Cursor after = paging.after.value_or(Cursor());
  for (const Entry* entry : entries) {
    for (std::size_t i = 0; i < entry->regressions.size(); ++i) {
      if (!entry->regressions[i].is_in(workloads)) continue;
      ++page.total;
      if (page.next || entry->id < after.id || (entry->id == after.id && static_cast<double>(i) < after.key))
        continue;
      if (page.items.size() < paging.limit) {
        page.items.emplace_back(entry, &entry->regressions[i]);
      } else {
        page.next = {static_cast<double>(i), entry->id};
      }
    }
  }
  return page;
}

}  // namespace gpucensus::query
