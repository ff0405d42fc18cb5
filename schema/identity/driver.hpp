// Which driver a device ran on, and which of two is newer.
#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

struct DriverName {
  std::string family;   // as in libmali, Rusticl or clvk. Versions compare only within a family
  std::string version;  // the part of the driver's strings that rises with each release
};

DriverName driver_of(const Device& device);

// Runs of digits compare as numbers, so 580.9 is before 580.10, and a pre-release is before its release.
std::weak_ordering compare_versions(std::string_view a, std::string_view b);

}  // namespace gpucensus
