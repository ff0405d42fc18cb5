// Every route of the registry.
#pragma once

#include <span>

#include "server/api/call.hpp"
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
  http::Response (*handle)(Service&, const api::Call&);
  std::string_view parameters;  // their names. Under /api/v1, any other is refused
};

std::span<const Route> routes();

}  // namespace gpucensus
