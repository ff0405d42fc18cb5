// IP addresses and networks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpucensus::http {

// IPv4 is held in its IPv6 form, ::ffff:a.b.c.d.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  static std::optional<Address> parse(std::string_view text);
  bool is_ipv4() const;
  bool is_loopback() const;
  // The part that identifies one customer of a provider: all of an IPv4 address, or the /64 of an IPv6 one.
  std::string subscriber() const;
};

struct Network {
  Address base;
  int bits = 128;

  // As in 10.0.0.7, 10.0.0.0/8 or fd00::/8.
  static std::optional<Network> parse(std::string_view text);
  bool contains(const Address& address) const;
};

struct Endpoint {
  std::string host;  // in lower case, and without the brackets of an IPv6 address
  std::optional<int> port;

  // As in example.org, 127.0.0.1:8080 or [::1]:8080.
  static std::optional<Endpoint> parse(std::string_view text);
  bool is_loopback() const;
};

}  // namespace gpucensus::http
