// Query parameters as typed values. A bad one throws a Problem that names it and says what it may be.
#pragma once

#include "server/catalog/allowlist.hpp"
#include "server/catalog/query.hpp"
#include "server/http/message.hpp"

namespace gpucensus::api {

inline constexpr std::size_t kDefaultLimit = 50;
inline constexpr std::size_t kMaxLimit = 1000;

// Of `require`, which may repeat or hold a rule on each line, and of `profile`. A profile means GPUs.
std::vector<Rule> rules_of(const http::Fields& query, Scope scope);
catalog::Filter filter_of(const http::Fields& query, Scope scope);
catalog::Order order_of(const http::Fields& query, const catalog::Order& usual);
catalog::Admission admission_of(const http::Fields& query);
std::size_t limit_of(const http::Fields& query);
bool flag_of(const http::Fields& query, const std::string& name);

// Of a parameter that may repeat, or hold several values with commas between them.
std::vector<std::string> values_of(const http::Fields& query, std::string_view name);

std::optional<catalog::Cursor> cursor_of(const http::Fields& query);
std::string text_of(const catalog::Cursor& cursor);

}  // namespace gpucensus::api
