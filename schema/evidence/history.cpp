// Orders drivers by their releases and by the builds of their systems.
#include "schema/evidence/history.hpp"

#include <fmt/core.h>

#include "schema/text.hpp"
#include "schema/version.hpp"

namespace gpucensus {

void History::add(const Description& driver) {
  if (!driver.os_build.empty() && driver.os_build_date.empty()) undated_versions_.insert(driver.os_version);
}

// Android's build ids do not sort by age, but most hold the date of their branch, as UQ1A.240205.004 does. A
// build is made up to years after its branch, so the two kinds of date are not mixed where that can be
// helped.
std::string History::build_date(const Description& d) const {
  if (!undated_versions_.contains(d.os_version)) return d.os_build_date;
  const std::vector<std::string_view> parts = split(d.os_build, "./");
  if (parts.size() < 2 || !fits_mask(parts[1], "999999")) return d.os_build_date;
  return fmt::format("20{}-{}-{}", parts[1].substr(0, 2), parts[1].substr(2, 2), parts[1].substr(4));
}

std::weak_ordering History::compare_systems(const Description& a, const Description& b) const {
  if (const auto order = compare_versions(a.os_version, b.os_version); order != 0) return order;
  if (const auto order = build_date(a) <=> build_date(b); order != 0) return order;
  return compare_versions(a.os_build, b.os_build);
}

std::weak_ordering History::compare_ages(const Description& a, const Description& b) const {
  const auto order = compare_versions(a.release.text, b.release.text);
  if (order != 0 || (a.has_device() && !(a.on_android() && b.on_android()))) return order;
  return compare_systems(a, b);
}

bool in_one_line(const Description& a, const Description& b) {
  return a.family == b.family && a.release.kind == b.release.kind;
}

bool History::in_order(const Description& a, const Description& b) const {
  const auto line = [](const Description& d) {
    return std::tuple(!d.has_device(), std::string_view(d.family), std::string_view(d.power_mode));
  };
  if (line(a) != line(b)) return line(a) < line(b);
  if (const auto order = compare_versions(a.release.text, b.release.text); order != 0) return order > 0;
  if (const auto order = compare_systems(a, b); order != 0) return order > 0;
  return std::tie(a.driver_id, a.entry) < std::tie(b.driver_id, b.entry);
}

}  // namespace gpucensus
