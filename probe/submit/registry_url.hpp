// The address of a registry, as people type or paste it.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus {

struct RegistryUrl {
  std::string origin;  // as in https://example.org:8443
  std::string prefix;  // the path that a proxy serves it under, without a closing slash

  std::string text() const { return origin + prefix; }
  // Whether what is sent stays unread by others: over HTTPS, or within this machine.
  bool is_private() const;
};

// Also takes the address of the submit page or route. Throws std::invalid_argument with the cause.
RegistryUrl parse_registry_url(std::string_view text);

}  // namespace gpucensus
