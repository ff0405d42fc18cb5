// Sends reports to a registry, withdraws them, and registers suites.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "probe/submit/http.hpp"
#include "probe/submit/registry_url.hpp"
#include "schema/report.hpp"
#include "schema/suite.hpp"

namespace gpucensus {

class RegistryError : public std::runtime_error {
 public:
  enum class Blame { report, registry };
  RegistryError(const std::string& cause, Blame blame) : std::runtime_error(cause), blame_(blame) {}

  // With `report`, the registry may still take other reports.
  Blame blame() const { return blame_; }

 private:
  Blame blame_;
};

struct Receipt {
  std::string url;  // of the report's or the suite's page
  bool is_repeat = false;
};

// Messages and errors may hold the registry's own text.
class RegistryClient {
 public:
  using Notify = std::function<void(std::string_view)>;

  // Takes a submit token from GPUCENSUS_TOKEN. Throws std::invalid_argument if that is no token, or if
  // others could read it on its way.
  RegistryClient(RegistryUrl url, Notify notify);

  const RegistryUrl& url() const { return url_; }

  // All three throw RegistryError.
  Receipt publish(const SuiteListing& suite) const;
  Receipt submit(const Report& report) const;
  // Without a token, the one kept when the report was submitted is used.
  void withdraw(const std::string& id, const std::optional<std::string>& delete_token) const;

 private:
  HttpRequest post_request(std::string_view route, std::string json) const;
  std::string choose_delete_token(const std::string& id) const;

  RegistryUrl url_;
  Notify notify_;
  std::string submit_token_;
};

}  // namespace gpucensus
