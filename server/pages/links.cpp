// Adds parameters to an encoded address, and takes them out.
#include "server/pages/links.hpp"

#include <algorithm>
#include <utility>

#include "schema/text.hpp"

namespace gpucensus::pages {
namespace {

std::string encoded(std::string_view name, std::string_view value) {
  http::Fields field;
  field.add(std::string(name), std::string(value));
  return http::query_string(field).erase(0, 1);
}

template <class Predicate>
std::string without(std::string_view address, Predicate unwanted) {
  std::string kept(address.substr(0, address.find('?')));
  char separator = '?';
  for (std::size_t at = kept.size(); at < address.size();) {
    const std::size_t end = std::min(address.find('&', ++at), address.size());
    const std::string_view parameter = address.substr(at, end - at);
    if (!unwanted(parameter)) (kept += std::exchange(separator, '&')) += parameter;
    at = end;
  }
  return kept;
}

}  // namespace

std::string Address::text() const {
  std::string address = path;
  for (const auto& [name, value] : query) {
    if (name != "cursor") address = adding(std::move(address), name, value);
  }
  return address;
}

// A page ignores parameters that it does not know, as links from elsewhere often have some. The API refuses
// them.
std::string Address::twin() const {
  const std::vector<std::string_view> known = split(twin_parameters, " ");
  std::string address = "/api/v1" + (path == "/" ? "/devices" : path);
  for (const auto& [name, value] : query) {
    if (std::ranges::count(known, name) != 0) address = adding(std::move(address), name, value);
  }
  return address;
}

std::string adding(std::string address, std::string_view name, std::string_view value) {
  if (value.empty()) return address;
  address += address.find('?') == std::string::npos ? '?' : '&';
  return address += encoded(name, value);
}

std::string removing(std::string_view address, std::string_view name, std::string_view value) {
  const std::string unwanted = encoded(name, value);
  return without(address, [&](std::string_view parameter) { return parameter == unwanted; });
}

std::string replacing(std::string_view address, std::string_view name, std::string_view value) {
  const auto is_named = [&](std::string_view parameter) {
    return parameter.substr(0, parameter.find('=')) == name;
  };
  return adding(without(address, is_named), name, value);
}

}  // namespace gpucensus::pages
