// Which driver a device ran on, and which of two is newer.
#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

// The part of a driver's strings that rises with each release, as in r38p1 or 535.54.
struct Release {
  // On a Jetson and in imports, a CUDA driver is known only by the CUDA version that it supports.
  enum class Kind : std::uint8_t { release, api_version };

  Release() = default;
  Release(Api api, std::string_view version);
  bool operator==(const Release&) const = default;

  Kind kind = Kind::release;
  std::string text;
};
constexpr auto names_of(Release::Kind) { return std::array{"release", "api_version"}; }

// Two releases are unordered if either is unknown, or if they are numbered in different ways: a release and
// a CUDA version, or r38p1 and 24.1.
std::partial_ordering compare_releases(const Release& a, const Release& b);

struct DriverName {
  std::string family;  // as in libmali, Rusticl or clvk
  Release release;
};

DriverName driver_of(const Device& device);

}  // namespace gpucensus
