// From a template's data to a page.
#pragma once

#include "schema/json.hpp"
#include "schema/report.hpp"
#include "server/pages/links.hpp"

namespace gpucensus::pages {

// Renders web/templates/NAME.html. The template sees the data, and under `page` the rest.
http::Response render(std::string_view name, Json data, int status = 200);

// For a page that has a JSON twin and may have parameters.
http::Response render(std::string_view name, Json data, const Address& address, int status = 200);

// Items that have a `group` and come in its order, as [{name, items}].
Json grouped(Json items);

// A property's value as {text, long}. A long one is folded away.
Json property_cell(std::string_view name, const Property& value);
// What properties.html shows.
Json property_rows(const Properties& properties);

}  // namespace gpucensus::pages
