// Host and origin checks, submitters, tokens and rate limits.
#include "server/http/guard.hpp"

#include <fmt/core.h>

#include "schema/text.hpp"
#include "server/crypto.hpp"
#include "server/store/access.hpp"

namespace gpucensus::http {
namespace {

std::string_view without_scheme(std::string_view url) {
  const std::size_t at = url.find("://");
  return at == std::string_view::npos ? "" : url.substr(at + 3);
}

// Each proxy appends the address that it saw, so only the list's end can be believed.
Address client_address(const Request& request, const std::vector<Network>& proxies) {
  const auto is_proxy = [&](const Address& address) {
    return std::ranges::any_of(proxies, [&](const Network& network) { return network.contains(address); });
  };
  Address client = Address::parse(request.peer).value_or(Address());
  if (!is_proxy(client)) return client;
  const std::vector<std::string> headers = request.headers.all("x-forwarded-for");
  if (headers.size() > 1) throw Problem(400, "the proxy must send one X-Forwarded-For header, not several");
  std::string_view list = headers.empty() ? std::string_view() : headers[0];
  while (!list.empty() && is_proxy(client)) {
    const std::size_t start = list.rfind(',') + 1;
    const auto forwarded = Address::parse(trim(list.substr(start)));
    if (!forwarded) break;
    client = *forwarded;
    list = list.substr(0, start == 0 ? 0 : start - 1);
  }
  return client;
}

}  // namespace

std::string_view bearer_token(const Request& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = request.headers.get("authorization");
  return starts_ignoring_case(header, kScheme) ? trim(header.substr(kScheme.size())) : "";
}

Guard::Guard(Policy policy, store::Readers& readers)
    : policy_(std::move(policy)), readers_(readers), limiter_(policy_.rate_limit) {}

void Guard::check_site(const Request& request) const {
  // In DNS rebinding, another site points its own name at this address, and so passes the check of the
  // origin. The browser then sends that site's name as the host, so only the registry's own names are
  // accepted.
  const std::string_view host = request.headers.get("host");
  if (!host.empty() && (policy_.on_loopback || !policy_.public_url.empty())) {
    const auto asked = Endpoint::parse(host);
    const auto own = Endpoint::parse(without_scheme(policy_.public_url));
    if (!asked ||
        !(asked->is_loopback() || Address::parse(asked->host) || (own && own->host == asked->host))) {
      throw Problem(
          403, "this registry does not go by that host name; its operator can name one with --public-url");
    }
  }
  if (request.method == "GET") return;
  const std::string_view origin = request.headers.get("origin");
  const std::string_view site = request.headers.get("sec-fetch-site");
  const bool own_origin =
      origin.empty() || origin == policy_.public_url || (!host.empty() && without_scheme(origin) == host);
  if (!own_origin || site == "cross-site" || site == "same-site")
    throw Problem(403, "a page on another site may not write to this registry");
}

bool Guard::is_local_only(const Request& request) const {
  const auto has = [&](const char* header) { return !request.headers.get(header).empty(); };
  return !policy_.is_exposed() &&
         std::ranges::none_of(std::array{"x-forwarded-for", "forwarded", "via", "x-real-ip"}, has);
}

std::string Guard::address_submitter(const Request& request) const {
  const std::string subscriber = client_address(request, policy_.trusted_proxies).subscriber();
  // The key is read each time, since `import` may bring another registry's key.
  return "address:" + hmac_sha256(readers_.with(store::address_key), subscriber).substr(0, 16);
}

void Guard::apply_rate_limit(const std::string& submitter) {
  if (const auto wait = static_cast<int>(limiter_.admit(submitter).count()); wait > 0) {
    throw Problem::retry_after(
        wait, 429,
        fmt::format("more than {} requests a minute: try again in {} s", policy_.rate_limit, wait));
  }
}

void Guard::charge(const Request& request) { apply_rate_limit(address_submitter(request)); }

std::string Guard::admit(const Request& request, std::string_view token) {
  std::optional<std::string> name;
  if (!token.empty())
    name = readers_.with([&](store::Database& db) { return store::live_token_name(db, sha256(token)); });
  std::string submitter = name ? std::string(store::kTokenSubmitter) + *name : address_submitter(request);
  apply_rate_limit(submitter);
  if (!name && !token.empty())
    throw Problem(401, "that submit token is unknown to this registry, or revoked");
  if (!name && policy_.require_token) {
    throw Problem(401,
                  "this registry takes reports only with a submit token: ask its operator for one, and set "
                  "GPUCENSUS_TOKEN");
  }
  if (readers_.with([&](store::Database& db) {
        return store::is_banned(db, store::Ban::blocked_submitter, submitter);
      })) {
    throw Problem(403, "this registry's operator has blocked reports from this token or address");
  }
  return submitter;
}

}  // namespace gpucensus::http
