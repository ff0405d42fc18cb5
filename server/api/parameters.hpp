// Query parameters as typed values. A bad one throws a Problem that names it and says what it may be.
#pragma once

#include "server/http/message.hpp"
#include "server/query/listing.hpp"

namespace gpucensus::api {

inline constexpr std::size_t kDefaultLimit = 50;
inline constexpr std::size_t kMaxLimit = 1000;

// A misspelt parameter would drop a filter or a requirement. `known` has the names with spaces between them.
void refuse_unknown_parameters(const http::Fields& query, std::string_view known);

std::string search_of(const http::Fields& query);
query::Filter filter_of(const http::Fields& query, Scope scope, const WorkloadSet& workloads);
query::Order order_of(const http::Fields& query, const query::Order& usual, const WorkloadSet& workloads);
query::Paging paging_of(const http::Fields& query, std::size_t usual_limit = kDefaultLimit);
AllowlistOptions allowlist_options_of(const http::Fields& query, const WorkloadSet& workloads);
bool flag_of(const http::Fields& query, const std::string& name);

// Of a parameter that may repeat, or hold several values with commas between them.
std::vector<std::string> values_of(const http::Fields& query, std::string_view name);

std::string text_of(const query::Cursor& cursor);

}  // namespace gpucensus::api
