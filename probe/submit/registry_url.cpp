// Checks and normalises a registry's address.
#include "probe/submit/registry_url.hpp"

#include <stdexcept>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

bool consists_of(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || (c >= '0' && c <= '9') ||
           punctuation.find(c) != punctuation.npos;
  });
}

// The host, and what follows it. An IPv6 address keeps its brackets.
std::pair<std::string_view, std::string_view> split_host(std::string_view authority) {
  const std::size_t end =
      std::min(authority.find(':', authority.starts_with('[') ? authority.find(']') : 0), authority.size());
  return {authority.substr(0, end), authority.substr(end)};
}

bool is_host(std::string_view host) {
  if (host.size() > 2 && host.front() == '[' && host.back() == ']')
    return consists_of(host.substr(1, host.size() - 2), ":.");
  return !host.empty() && consists_of(host, ".-_");
}

}  // namespace

bool RegistryUrl::is_private() const {
  const std::string_view host = split_host(std::string_view(origin).substr(origin.find("//") + 2)).first;
  return origin.starts_with("https:") || host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && trim(host, "0123456789.").empty());
}

RegistryUrl parse_registry_url(std::string_view text) {
  text = trim(text);
  const std::size_t scheme_end = text.find("://");
  const std::size_t path_start = std::min(text.find('/', scheme_end + 3), text.size());
  RegistryUrl url{std::string(text.substr(0, path_start)), {}};
  std::ranges::transform(url.origin, url.origin.begin(), lower);
  const bool secure = url.origin.starts_with("https://");
  if (!secure && !url.origin.starts_with("http://")) {
    throw std::invalid_argument(
        "a registry's address starts with https:// or http://, as in http://127.0.0.1:8080");
  }
  if (contains(url.origin, "@")) {
    throw std::invalid_argument(
        "a registry's address takes no user name or password: put a submit token in GPUCENSUS_TOKEN");
  }

  std::string_view path = text.substr(path_start);
  path = path.substr(0, path.find_last_not_of('/') + 1);
  for (const std::string_view route : {"/api/v1/reports", "/api/v1", "/submit"}) {
    if (path.ends_with(route)) path.remove_suffix(route.size());
  }
  const auto [host, port] = split_host(std::string_view(url.origin).substr(scheme_end + 3));
  const std::uint64_t number =
      port.empty() || port.starts_with(":0") ? 0 : parse_integer(port.substr(1)).value_or(0);
  if (!is_host(host) || (!port.empty() && (number == 0 || number > 65535)) || !consists_of(path, "/.-_~")) {
    throw std::invalid_argument(
        "a registry's address is a host, and perhaps a port and a path, as in https://example.org:8443/gpus");
  }
  if (number == (secure ? 443U : 80U)) url.origin.resize(url.origin.size() - port.size());
  url.prefix = path;
  return url;
}

}  // namespace gpucensus
