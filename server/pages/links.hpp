// Addresses that differ from a page's own by one parameter. Filters live in them.
#pragma once

#include <string>
#include <string_view>

#include "server/http/message.hpp"

namespace gpucensus::pages {

struct Address {
  explicit Address(const http::Request& request)
      : path(request.path), query(request.query), twin_parameters(request.known_parameters) {}

  // Without the cursor, since links to other filters and orders start from the first page.
  std::string text() const;
  // The same answer as JSON.
  std::string twin() const;

  std::string path;
  http::Fields query;
  std::string_view twin_parameters;
};

// Each takes and gives a path with its encoded query. An empty value adds nothing.
std::string adding(std::string address, std::string_view name, std::string_view value);
std::string removing(std::string_view address, std::string_view name, std::string_view value);
std::string replacing(std::string_view address, std::string_view name, std::string_view value);

}  // namespace gpucensus::pages
