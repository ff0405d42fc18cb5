// The request log, and the counters behind /metrics.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "server/http/transport.hpp"

namespace gpucensus::http {

class Monitor {
 public:
  struct Gauges {
    std::int64_t reports = 0;
    std::size_t entries = 0;
    int connections = 0;
  };

  // Counts the request, and writes one line of JSON to standard error, without address, query or header.
  void record(const Exchange& exchange);
  std::string prometheus_text(const Gauges& gauges) const;

 private:
  static constexpr std::array kBucketSeconds{0.001, 0.005, 0.025, 0.1, 0.5, 2.5};

  struct RouteCounts {
    std::map<int, std::int64_t> by_status;
    std::array<std::int64_t, kBucketSeconds.size()> within{};
    std::int64_t total = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, RouteCounts> routes_;
};

}  // namespace gpucensus::http
