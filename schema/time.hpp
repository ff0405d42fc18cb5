// Times, as seconds since 1970 and as RFC 3339 text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpucensus {

std::int64_t now();

// As in 2026-01-31T12:00:00Z.
std::string rfc3339(std::int64_t seconds);

// Accepts a fraction of a second and an offset from UTC.
std::optional<double> parse_rfc3339(std::string_view text);

}  // namespace gpucensus
