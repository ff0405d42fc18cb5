// The HTTP server. It turns connections into calls of the handlers, and hides cpp-httplib from the rest.
#pragma once

#include <chrono>
#include <memory>

#include "server/http/message.hpp"

namespace gpucensus::http {

inline constexpr int kMaxConnections = 2048;

// One answered request, for the log and the metrics.
struct Exchange {
  std::string method, path;
  std::string_view route;
  int status = 0;
  std::size_t bytes = 0;
  std::chrono::duration<double> duration{};
};

struct Handlers {
  std::function<Response(Request&)> handle;
  std::function<Response(const Problem&)> refuse;  // answers a request that is too malformed to handle
  std::function<void(const Exchange&)> record;
  std::vector<std::string> post_paths;  // only these may read a body
};

class Transport {
 public:
  // Binds at once, and throws if it cannot. Port 0 takes a free one. `timeout` is how long a client may
  // stay idle, or take to send a request's head.
  Transport(const std::string& host, int port, std::chrono::seconds timeout, Handlers handlers);
  ~Transport();

  int port() const;
  int connections() const;

  // Serves until `stop`, and then until the requests that have begun are answered.
  void run();
  void stop();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace gpucensus::http
