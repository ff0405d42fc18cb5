// The order of versions. Rules, driver histories and feature counts all use this one.
#pragma once

#include <compare>
#include <string_view>

namespace gpucensus {

// Runs of digits compare as numbers, so 580.9 is before 580.10. Missing numbers count as 0, so 3 equals 3.0.
// A pre-release is before its release.
std::weak_ordering compare_versions(std::string_view a, std::string_view b);

// The first dotted numbers in the text, as "1.2" in "OpenCL C 1.2 pocl". Empty if it has no digit.
std::string_view first_version(std::string_view text);

}  // namespace gpucensus
