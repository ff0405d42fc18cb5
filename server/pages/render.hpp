// From a document to a page.
#pragma once

#include <nlohmann/json.hpp>

#include "server/http/message.hpp"

namespace gpucensus::pages {

using Json = nlohmann::json;

// Null is empty.
inline std::string_view text_of(const Json& value) {
  return value.is_null() ? "" : value.get<std::string_view>();
}

// The request's address without its cursor, from which links to other filters and orders are made.
std::string address_of(const http::Request& request);

// Renders web/templates/NAME.html. The template sees the document, and under `page` the rest.
http::Response render(std::string_view name, Json document, int status = 200);

// For a page that has a JSON twin and may have parameters.
http::Response render(std::string_view name, Json document, const http::Request& request, int status = 200);

// Items that have a `group` and come in its order, as [{name, items}].
Json grouped(Json items);

}  // namespace gpucensus::pages
