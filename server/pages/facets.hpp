// The filters beside a list, as links.
#pragma once

#include "schema/json.hpp"
#include "server/pages/links.hpp"
#include "server/query/selection.hpp"

namespace gpucensus::pages {

bool has_rules(const http::Fields& query);

// The request's address with one value to a parameter, so that a link can take any one of them out.
Address with_one_value_each(const http::Request& request);

// What facets.html shows: for each value, a link that chooses it or that undoes the choice.
Json facet_links(std::span<const query::Facet> facets, const Address& address);

}  // namespace gpucensus::pages
