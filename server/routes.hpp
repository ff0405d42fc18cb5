// Every route of the registry.
#pragma once

#include <span>

#include "server/service.hpp"

namespace gpucensus {

// How long an answer holds, which decides what caches are told.
enum class Validity {
  catalog,  // until a report comes or goes
  release,  // until the server's binary changes
  moment,
};

struct Route {
  std::string_view method;
  std::string_view path;  // may end in /:id
  Validity validity;
  http::Response (*handle)(Service&, const http::Request&);
};

std::span<const Route> routes();

}  // namespace gpucensus
