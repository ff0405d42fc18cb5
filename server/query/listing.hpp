// A page of the device list, with each entry's verdict where there are rules.
#pragma once

#include "schema/verdict/allowlist.hpp"
#include "server/query/selection.hpp"

namespace gpucensus::query {

struct ListQuery {
  Filter filter;
  Order order;
  Paging paging;
  AllowlistOptions allowlist;  // for the same rules
};

struct Judgement {
  Verdict verdict = Verdict::no;
  std::string reason;
  Placement placement = Placement::omitted;  // of the judged driver in the allow-list
  std::string placement_reason;
};

struct Listing {
  ListQuery query;
  Selection selection;
  std::vector<Judgement> judgements;  // one for each entry of the selection, or none without rules
};

inline Listing list_entries(const catalog::Index& index, ListQuery asked) {
  Listing listing{std::move(asked)};
  const ListQuery& query = listing.query;
  listing.selection = select(index, query.filter, query.order, query.paging);
  if (query.filter.rules.empty()) return listing;
  for (const Entry* entry : listing.selection.entries) {
    query.filter.on_judging();
    const EntryDecision decision = judge(query.filter.rules, *entry);
    const AllowlistRow row = place_in_allowlist(*entry, *decision.judged, query.allowlist);
    listing.judgements.push_back({decision.verdict, explain(decision, *entry), row.placement, explain(row)});
  }
  return listing;
}

}  // namespace gpucensus::query
