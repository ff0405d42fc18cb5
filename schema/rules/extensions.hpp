// The OpenCL extensions in extensions.txt. Vendors keep adding others, so the list serves spelling only.
#pragma once

#include <span>
#include <string_view>

namespace gpucensus {

std::span<const std::string_view> known_extensions();

}  // namespace gpucensus
