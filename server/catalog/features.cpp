// Counts features once for each set of traits, weighted by the entries that share it.
#include "server/catalog/features.hpp"

#include <map>
#include <unordered_map>

#include "schema/identity/driver.hpp"

namespace gpucensus::catalog {
namespace {

constexpr std::size_t kMostSteps = 6;
constexpr std::size_t kMostFeatures = 1000;  // of each kind: anyone can invent names

using Values = std::vector<std::pair<std::int64_t, std::int32_t>>;  // a value, and the devices with it

LimitCoverage limit_of(std::string_view name, Values& values, const Coverage& coverage) {
  LimitCoverage limit{name, name.starts_with("CU_") ? Api::cuda : Api::opencl};
  std::ranges::sort(values, {}, &Values::value_type::first);
  for (const auto& [value, devices] : values) limit.known += devices;
  limit.unknown = std::max(0, coverage.devices[static_cast<std::size_t>(limit.api)] - limit.known);

  std::vector<LimitCoverage::Step> all;
  std::int32_t below = 0;
  for (const auto& [value, devices] : values) {
    if (all.empty() || all.back().value != value) all.push_back({value, limit.known - below});
    if (2 * below < limit.known) limit.median = value;
    below += devices;
  }
  // Of many values, keep those at which the share has dropped by another even part.
  for (const LimitCoverage::Step& step : all) {
    const std::size_t parts_left = kMostSteps - 1 - std::min(limit.steps.size(), kMostSteps - 1);
    const bool due = static_cast<std::size_t>(step.at_least) * (kMostSteps - 1) <= parts_left * limit.known;
    if (all.size() <= kMostSteps || due || &step == &all.back()) limit.steps.push_back(step);
  }
  return limit;
}

void add_versions(Coverage& coverage, Api api, const std::unordered_map<Text, std::int32_t>& counts) {
  std::vector<VersionCoverage> versions;
  std::int32_t left = 0;
  for (const auto& [version, devices] : counts) {
    if (version.empty()) continue;
    versions.push_back({api, version, devices});
    left += devices;
  }
  std::ranges::sort(versions, [](const VersionCoverage& a, const VersionCoverage& b) {
    const auto order = compare_versions(a.version.str(), b.version.str());
    return order != 0 ? order < 0 : a.version.str() < b.version.str();
  });
  versions.resize(std::min(versions.size(), kMostFeatures));
  for (VersionCoverage& version : versions) {
    version.at_least = std::exchange(left, left - version.devices);
    coverage.versions.push_back(version);
  }
}

}  // namespace

Coverage coverage_of(std::span<const EntryPtr> entries) {
  Coverage coverage;
  std::array<std::unordered_map<const Traits*, std::int32_t>, 2> sharers;
  std::array<std::unordered_map<Text, std::int32_t>, 2> versions;
  std::unordered_map<Text, Values> variables;
  std::vector<const Record*> records(entries.size());
  std::ranges::transform(entries, records.begin(), &Entry::shown);
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto ahead = [&](std::size_t by) { return records[std::min(i + by, records.size() - 1)]; };
    ahead(2 * Record::kPrefetchAhead)->prefetch();
    __builtin_prefetch(ahead(Record::kPrefetchAhead)->description().variables.data());
    const Description& d = records[i]->description();
    if (!d.has_device()) continue;
    const auto api = static_cast<std::size_t>(d.api);
    ++coverage.devices[api];
    ++sharers[api][records[i]->traits.get()];
    ++versions[api][d.version];
    for (const Variable& variable : d.variables) variables[variable.name].emplace_back(variable.value, 1);
  }

  std::unordered_map<Text, std::int32_t> extensions;
  std::unordered_map<const NamedProperty*, std::int32_t> limits;
  std::int32_t listing = 0;  // OpenCL devices whose extensions are known
  for (const Api api : {Api::opencl, Api::cuda}) {
    add_versions(coverage, api, versions[static_cast<std::size_t>(api)]);
    for (const auto& [traits, devices] : sharers[static_cast<std::size_t>(api)]) {
      for (const NamedProperty* limit : traits->limits) limits[limit] += devices;
      if (api != Api::opencl || !traits->extensions) continue;
      listing += devices;
      for (const Text name : *traits->extensions) extensions[name] += devices;
    }
  }

  const std::int32_t unlisted = coverage.devices[static_cast<std::size_t>(Api::opencl)] - listing;
  for (const auto& [name, yes] : extensions)
    coverage.extensions.push_back({name, yes, listing - yes, unlisted});
  std::ranges::sort(coverage.extensions, {}, [](const ExtensionCoverage& e) {
    return std::pair(-e.yes, std::string_view(e.name.str()));
  });
  coverage.extensions.resize(std::min(coverage.extensions.size(), kMostFeatures));

  std::map<std::string_view, Values> by_name;
  for (auto& [name, values] : variables) {
    if (is_limit(name.str())) by_name[name.str()] = std::move(values);
  }
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): limit_of sorts the values
  for (const auto& [limit, devices] : limits)
    by_name[limit->first].emplace_back(std::get<std::int64_t>(limit->second), devices);
  for (auto& [name, values] : by_name) coverage.limits.push_back(limit_of(name, values, coverage));
  std::ranges::stable_sort(coverage.limits, std::greater{}, &LimitCoverage::known);
  coverage.limits.resize(std::min(coverage.limits.size(), kMostFeatures));
  std::ranges::sort(coverage.limits, {}, &LimitCoverage::name);
  return coverage;
}

}  // namespace gpucensus::catalog
