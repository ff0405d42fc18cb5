// A registry on the web.
#pragma once

#include "server/http/guard.hpp"
#include "server/http/monitor.hpp"
#include "server/registry/registry.hpp"

namespace gpucensus {

struct ServeOptions {
  http::Endpoint listen;
  http::Policy policy;
  std::chrono::seconds client_timeout{10};
};

struct Service {
  Service(const std::string& database, const ServeOptions& options);

  Registry registry;
  http::Guard guard;
  http::Monitor monitor;
  http::Transport transport;
};

// Serves until SIGTERM or SIGINT, then answers the requests that have begun.
void serve(const std::string& database, const ServeOptions& options);

}  // namespace gpucensus
