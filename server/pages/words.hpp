// How a document's names and numbers read on a page.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus::pages {

// For an API, a device type, a status, a support level or a unit. Any other name is its own word.
std::string_view word(std::string_view name);
// The version may be empty.
std::string api_version(std::string_view api, std::string_view version);
std::string percent(double share);
std::string spread(double share);
std::string count(double number);

}  // namespace gpucensus::pages
