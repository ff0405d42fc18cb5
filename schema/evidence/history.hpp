// Which of two drivers on one device is the newer.
#pragma once

#include <compare>

#include "schema/evidence/description.hpp"

namespace gpucensus {

// By the system's version, then by the date of the vendor's build, then by the build's id.
std::weak_ordering compare_systems(const Description& a, const Description& b);

// By release. On Android, and where there is no driver, the system decides between equal releases.
std::weak_ordering compare_ages(const Description& a, const Description& b);

// Whether one can be an update of the other: they have one family, and releases that can be compared.
bool in_one_line(const Description& a, const Description& b);

// By family and power mode, then the newest first. Missing runtimes come last.
bool in_history_order(const Description& a, const Description& b);

}  // namespace gpucensus
