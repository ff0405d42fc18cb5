// Addresses that differ from a page's own by one parameter. Filters live in them.
#pragma once

#include <string>
#include <string_view>

namespace gpucensus::pages {

// Each takes and gives a path with its encoded query. An empty value adds nothing.
std::string adding(std::string address, std::string_view name, std::string_view value);
std::string removing(std::string_view address, std::string_view name, std::string_view value);
std::string replacing(std::string_view address, std::string_view name, std::string_view value);

}  // namespace gpucensus::pages
