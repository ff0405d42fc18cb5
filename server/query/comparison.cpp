// Makes the rows of a comparison.
#include "server/query/comparison.hpp"

#include <set>

namespace gpucensus::query {
namespace {

template <class Held, class T>
Property known(const std::optional<T>& value) {
  return value ? Property(static_cast<Held>(*value)) : Property();
}

Property result_of(const Evidence& driver, const WorkloadInfo& workload) {
  if (const auto figure = driver.figure(workload)) return *figure;
  if (!driver.has_votes_on(workload)) return {};
  return std::string(status_name(*driver.outcome(workload)));
}

}  // namespace

Comparison compare(std::vector<const Entry*> entries, const WorkloadSet& workloads, bool differences_only) {
  Comparison comparison{std::move(entries)};
  const auto add_row = [&](std::vector<ComparisonRow>& rows, std::string_view name, auto value_of,
                           const WorkloadInfo* workload = nullptr) {
    ComparisonRow row{std::string(name), workload};
    for (const Entry* entry : comparison.entries) row.values.push_back(value_of(*entry->shown));
    row.differs = std::ranges::adjacent_find(row.values, std::not_equal_to{}) != row.values.end();
    if (row.differs || (!differences_only && !row.values.empty() && row.values[0] != Property()))
      rows.push_back(std::move(row));
  };

  using Driver = const Evidence&;
  std::vector<ComparisonRow>& summary = comparison.summary;
  add_row(summary, "driver", [](Driver e) { return Property(e.description.driver_label()); });
  add_row(summary, "version",
          [](Driver e) { return e.description.version.empty() ? Property() : e.description.version; });
  add_row(summary, "compute_units",
          [](Driver e) { return known<std::uint64_t>(e.description.compute_units); });
  add_row(summary, "clock_mhz", [](Driver e) { return known<std::uint64_t>(e.description.clock_mhz); });
  add_row(summary, "memory_bytes", [](Driver e) { return known<std::uint64_t>(e.description.memory_bytes); });
  add_row(summary, "app_loadable", [](Driver e) { return known<bool>(e.app_loadable); });
  add_row(summary, "sustained_ratio", [](Driver e) { return e.sustained ? e.sustained->ratio : Property(); });
  std::vector<const Evidence*> drivers(comparison.entries.size());
  std::ranges::transform(comparison.entries, drivers.begin(), &Entry::shown);
  for (const WorkloadInfo* workload : workloads_for(drivers, workloads))
    add_row(comparison.results, workload->name, [&](Driver e) { return result_of(e, *workload); }, workload);

  std::set<std::string_view> extensions, properties;
  for (const Entry* entry : comparison.entries) {
    const Description& d = entry->shown->description;
    if (d.traits->extensions) extensions.insert(d.traits->extensions->begin(), d.traits->extensions->end());
    for (const auto& property : d.traits->properties) properties.insert(property->first);
    for (const auto& [name, value] : d.unit_properties) properties.insert(name);
  }
  for (const std::string_view name : extensions)
    add_row(comparison.extensions, name,
            [&](Driver e) { return known<bool>(e.description.has_extension(name)); });
  for (const std::string_view name : properties) {
    add_row(comparison.properties, name, [&](Driver e) {
      const Property* property = e.description.property(name);
      return property ? *property : Property();
    });
  }
  return comparison;
}

}  // namespace gpucensus::query
