// Counts features once for each set of traits, weighted by the entries that share it.
#include "server/query/features.hpp"

#include <map>
#include <unordered_map>
#include <utility>

#include "schema/properties.hpp"
#include "schema/text.hpp"
#include "schema/version.hpp"

namespace gpucensus::query {
namespace {

constexpr std::size_t kMostSteps = 6;
constexpr std::size_t kMostFeatures = 1000;  // of each kind: anyone can invent names

using Values = std::vector<std::pair<std::int64_t, int>>;  // a value, and the devices with it

LimitCoverage limit_of(std::string_view name, Values& values, const Coverage& coverage) {
  const PropertyInfo* property = find_property(name);
  LimitCoverage limit{name, property ? property->api : Api::opencl};
  std::ranges::sort(values, {}, &Values::value_type::first);
  for (const auto& [value, devices] : values) limit.known += devices;
  limit.unknown = std::max(0, coverage.devices.at(limit.api) - limit.known);

  std::vector<LimitCoverage::Step> all;
  int below = 0;
  for (const auto& [value, devices] : values) {
    if (all.empty() || all.back().value != value) all.push_back({value, limit.known - below});
    if (2 * below < limit.known) limit.median = value;
    below += devices;
  }
  // Where there are many values, those are kept at which the share has dropped by another fifth.
  for (const LimitCoverage::Step& step : all) {
    const std::size_t parts_left = kMostSteps - 1 - std::min(limit.steps.size(), kMostSteps - 1);
    const bool due = static_cast<std::size_t>(step.at_least) * (kMostSteps - 1) <= parts_left * limit.known;
    if (all.size() <= kMostSteps || due || &step == &all.back()) limit.steps.push_back(step);
  }
  return limit;
}

void add_versions(Coverage& coverage, Api api, const std::unordered_map<std::string_view, int>& counts) {
  std::vector<VersionCoverage> versions;
  int left = 0;
  for (const auto& [version, devices] : counts) {
    if (version.empty()) continue;
    versions.push_back({api, version, devices});
    left += devices;
  }
  std::ranges::sort(versions, [](const VersionCoverage& a, const VersionCoverage& b) {
    const auto order = compare_versions(a.version, b.version);
    return order != 0 ? order < 0 : a.version < b.version;
  });
  versions.resize(std::min(versions.size(), kMostFeatures));
  const int unknown = coverage.devices.at(api) - left;
  for (VersionCoverage& version : versions) {
    version.unknown = unknown;
    version.at_least = std::exchange(left, left - version.devices);
    coverage.versions.push_back(version);
  }
}

// Whether the property is a size or a maximum, so that "at least" means something.
bool is_limit(std::string_view name) { return contains(name, "_MAX") || name.ends_with("_SIZE"); }

using Sharers = std::unordered_map<const Traits*, int>;  // the number of devices that have each set of traits

void add_extensions(Coverage& coverage, const Sharers& sharers) {
  std::map<const std::vector<std::string>*, int> lists;
  for (const auto& [traits, devices] : sharers) lists[traits->extensions.get()] += devices;
  std::unordered_map<std::string_view, int> counts;
  int listing = 0;  // devices whose extensions are known
  for (const auto& [names, devices] : lists) {
    if (!names) continue;
    listing += devices;
    for (const std::string& name : *names) counts[name] += devices;
  }
  for (const auto& [name, yes] : counts)
    coverage.extensions.push_back({name, yes, listing - yes, coverage.devices.at(Api::opencl) - listing});
  std::ranges::sort(coverage.extensions, {},
                    [](const ExtensionCoverage& e) { return std::pair(-e.yes, e.name); });
  coverage.extensions.resize(std::min(coverage.extensions.size(), kMostFeatures));
}

void add_limits(Coverage& coverage, std::unordered_map<std::string_view, Values>& by_name) {
  for (auto& [name, values] : by_name) {
    if (is_limit(name)) coverage.limits.push_back(limit_of(name, values, coverage));
  }
  std::ranges::sort(coverage.limits, {},
                    [](const LimitCoverage& limit) { return std::pair(-limit.known, limit.name); });
  coverage.limits.resize(std::min(coverage.limits.size(), kMostFeatures));
  std::ranges::sort(coverage.limits, {}, &LimitCoverage::name);
}

}  // namespace

Coverage coverage_of(std::span<const Entry* const> entries) {
  Coverage coverage;
  std::map<Api, Sharers> sharers;
  std::map<Api, std::unordered_map<std::string_view, int>> versions;
  std::unordered_map<std::string_view, Values> numbers;
  const auto add_number = [&](std::string_view name, const Property& property, int devices) {
    if (const auto* number = std::get_if<std::int64_t>(&property))
      numbers[name].emplace_back(*number, devices);
  };
  for (const ApiInfo& info : kApis) coverage.devices[info.api] = 0;
  for (const Entry* entry : entries) {
    const Description& d = entry->shown->description;
    if (!d.has_device()) continue;
    ++coverage.devices[d.api];
    ++sharers[d.api][d.traits.get()];
    ++versions[d.api][d.version];
    for (const auto& [name, property] : d.unit_properties) add_number(name, property, 1);
  }

  // Equal properties are one object, so they too are counted before they are looked at.
  std::unordered_map<const NamedProperty*, int> properties;
  for (const ApiInfo& info : kApis) {
    add_versions(coverage, info.api, versions[info.api]);
    for (const auto& [traits, devices] : sharers[info.api]) {
      for (const auto& property : traits->properties) {
        if (std::holds_alternative<std::int64_t>(property->second)) properties[property.get()] += devices;
      }
    }
  }
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): limit_of sorts the values
  for (const auto& [property, devices] : properties) add_number(property->first, property->second, devices);
  add_extensions(coverage, sharers[Api::opencl]);
  add_limits(coverage, numbers);
  return coverage;
}

}  // namespace gpucensus::query
