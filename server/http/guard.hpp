// Identifies the sender of a request, and decides whether to allow it.
#pragma once

#include "server/http/address.hpp"
#include "server/http/message.hpp"
#include "server/http/rate_limiter.hpp"
#include "server/store/readers.hpp"

namespace gpucensus::http {

struct Policy {
  bool on_loopback = true;
  bool require_token = false;
  int rate_limit = 600;  // writes and exports a minute, for each submitter
  std::vector<Network> trusted_proxies;
  std::string public_url;  // as in https://gpus.example.org; may be empty

  // Whether other machines are meant to reach the registry.
  bool is_exposed() const { return !on_loopback || !trusted_proxies.empty() || !public_url.empty(); }
};

// Each check throws Problem to refuse.
class Guard {
 public:
  Guard(Policy policy, store::Readers& readers);

  const Policy& policy() const { return policy_; }

  // Keeps other sites' pages from using a visitor's browser to reach this registry.
  void check_site(const Request& request) const;

  // Whether only this machine can reach the registry. A request that has passed a proxy shows that it is not
  // so.
  bool is_local_only(const Request& request) const;

  // Counts a costly request against its sender's address.
  void charge(const Request& request);
  // Checks a submission, and counts it against its token or else its address. Gives the submitter.
  std::string admit(const Request& request, std::string_view token);

 private:
  void apply_rate_limit(const std::string& submitter);
  std::string address_submitter(const Request& request) const;

  Policy policy_;
  store::Readers& readers_;
  RateLimiter limiter_;
};

// The token in `Authorization: Bearer`. It is empty when there is none.
std::string_view bearer_token(const Request& request);

}  // namespace gpucensus::http
