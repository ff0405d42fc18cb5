// Log lines and Prometheus text.
#include "server/http/monitor.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "schema/time.hpp"

namespace gpucensus::http {
namespace {

// Replaces each character that JSON or a terminal would treat specially.
std::string printable(std::string_view text) {
  std::string result(text.substr(0, 200));
  for (char& c : result) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\') c = '?';
  }
  return result;
}

}  // namespace

void Monitor::record(const Exchange& exchange) {
  const std::string_view route = exchange.route.empty() ? "none" : exchange.route;
  const double seconds = exchange.duration.count();
  const std::string line = fmt::format(
      R"({{"time":"{}","method":"{}","path":"{}","route":"{}","status":{},"bytes":{},"ms":{:.2f}}}{})",
      rfc3339(now()), printable(exchange.method), printable(exchange.path), route, exchange.status,
      exchange.bytes, 1000 * seconds, '\n');
  std::fputs(line.c_str(), stderr);  // a full disk must not stop the serving

  const std::lock_guard lock(mutex_);
  RouteCounts& counts = routes_[route];
  ++counts.by_status[exchange.status];
  ++counts.total;
  counts.seconds += seconds;
  for (std::size_t i = 0; i < kBucketSeconds.size(); ++i) counts.within[i] += seconds <= kBucketSeconds[i];
}

std::string Monitor::prometheus_text(const Gauges& gauges) const {
  std::string text;
  const auto declare = [&](std::string_view name, std::string_view type, std::string_view help) {
    text += fmt::format("# HELP gpucensus_{0} {2}\n# TYPE gpucensus_{0} {1}\n", name, type, help);
  };
  const auto gauge = [&](std::string_view name, auto value, std::string_view help) {
    declare(name, "gauge", help);
    text += fmt::format("gpucensus_{} {}\n", name, value);
  };
  gauge("reports", gauges.reports, "Visible reports.");
  gauge("devices", gauges.entries, "Entries of the device list.");
  gauge("connections", gauges.connections, "Open connections.");

  const std::lock_guard lock(mutex_);
  declare("requests_total", "counter", "Requests answered.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.by_status) {
      text +=
          fmt::format("gpucensus_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", route, status, count);
    }
  }
  declare("request_seconds", "histogram", "From a request's first byte to its response's last.");
  for (const auto& known : routes_) {
    const RouteCounts& counts = known.second;
    const auto sample = [&](std::string_view part, const std::string& bound, auto value) {
      text +=
          fmt::format("gpucensus_request_seconds_{}{{route=\"{}\"{}}} {}\n", part, known.first, bound, value);
    };
    for (std::size_t i = 0; i < kBucketSeconds.size(); ++i)
      sample("bucket", fmt::format(",le=\"{}\"", kBucketSeconds[i]), counts.within[i]);
    sample("bucket", ",le=\"+Inf\"", counts.total);
    sample("sum", "", counts.seconds);
    sample("count", "", counts.total);
  }
  return text;
}

}  // namespace gpucensus::http
