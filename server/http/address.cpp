// Reads addresses, networks and endpoints.
#include "server/http/address.hpp"

#include <arpa/inet.h>

#include <utility>

#include "schema/text.hpp"

namespace gpucensus::http {
namespace {

constexpr Network kIpv4{{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF}}, 96};
constexpr std::size_t kIpv4Offset = 12;

std::optional<int> number_up_to(std::string_view text, int most) {
  const auto number = parse_integer(text);
  if (!number || std::cmp_greater(*number, most)) return {};
  return static_cast<int>(*number);
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::string plain(text.substr(0, text.find('%')));  // without an IPv6 zone
  Address address = kIpv4.base;
  if (inet_pton(AF_INET, plain.c_str(), &address.bytes[kIpv4Offset]) == 1) return address;
  if (inet_pton(AF_INET6, plain.c_str(), address.bytes.data()) == 1) return address;
  return {};
}

bool Address::is_ipv4() const { return kIpv4.contains(*this); }

bool Address::is_loopback() const {
  return is_ipv4() ? bytes[kIpv4Offset] == 127 : bytes == parse("::1")->bytes;
}

std::string Address::subscriber() const { return {bytes.begin(), bytes.begin() + (is_ipv4() ? 16 : 8)}; }

std::optional<Network> Network::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto base = Address::parse(text.substr(0, slash));
  if (!base) return {};
  if (slash == std::string_view::npos) return Network{*base};
  const int offset = text.find(':') == std::string_view::npos ? kIpv4.bits : 0;
  const auto bits = number_up_to(text.substr(slash + 1), 128 - offset);
  if (!bits) return {};
  return Network{*base, offset + *bits};
}

bool Network::contains(const Address& address) const {
  for (int byte = 0; 8 * byte < bits; ++byte) {
    if ((base.bytes[byte] ^ address.bytes[byte]) >> std::max(0, 8 * byte + 8 - bits) != 0) return false;
  }
  return true;
}

std::optional<Endpoint> Endpoint::parse(std::string_view text) {
  const bool bracketed = text.starts_with('[');
  const std::size_t end = text.find(bracketed ? ']' : ':');
  if (bracketed && end == std::string_view::npos) return {};
  Endpoint endpoint{lower_case(bracketed ? text.substr(1, end - 1) : text.substr(0, end))};
  text.remove_prefix(std::min(text.size(), bracketed ? end + 1 : end));
  if (text.starts_with(':')) endpoint.port = number_up_to(text.substr(1), 65535);
  if (endpoint.host.empty() || (!text.empty() && !endpoint.port)) return {};
  return endpoint;
}

bool Endpoint::is_loopback() const {
  const auto address = Address::parse(host);
  return address ? address->is_loopback() : host == "localhost";
}

}  // namespace gpucensus::http
