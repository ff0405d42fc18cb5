// Which of two drivers on one device is the newer.
#pragma once

#include <compare>
#include <set>

#include "schema/evidence/description.hpp"

namespace gpucensus {

// Whether one can be an update of the other: they have one family, and releases that can be compared.
bool in_one_line(const Description& a, const Description& b);

// The order of some drivers' ages. Each of them must be added before any two are compared.
class History {
 public:
  void add(const Description& driver);

  // By the system's version, then by the date of the vendor's build, then by the build's id.
  std::weak_ordering compare_systems(const Description& a, const Description& b) const;

  // By release. On Android, and where there is no driver, the system decides between equal releases.
  std::weak_ordering compare_ages(const Description& a, const Description& b) const;

  // By family and power mode, then the newest first. Missing runtimes come last.
  bool in_order(const Description& a, const Description& b) const;

 private:
  std::string build_date(const Description& d) const;

  std::set<std::string> undated_versions_;  // of the system, of which some build has no recorded date
};

}  // namespace gpucensus
