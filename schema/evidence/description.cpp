// Makes descriptions from reports, and chooses among them.
#include "schema/evidence/description.hpp"

#include <fmt/format.h>

#include "schema/display.hpp"
#include "schema/evidence/statistics.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kLongestDeviceVersion = 200;

Description describe_host(const Report& report, const Identity& identity, Api api) {
  const Host& host = report.host;
  Description d{identity.id, identity.group, identity.model, identity.chip.name, identity.chip.vendor};
  d.api = api;
  d.kind = identity.kind;
  d.unplaced = identity.unplaced;
  d.known_model = !identity.model.empty() || (identity.kind == HostKind::computer && !identity.chip.vague);
  d.tool = report.source.tool;
  d.host_kind = host.kind;
  d.host_maker = host.maker;
  d.host_model = host.model;
  d.module = host.module;
  d.soc = host.soc;
  d.os = host.os;
  d.os_version = host.os_version;
  d.arch = host.arch;
  if (d.on_android()) {
    d.os_build = host.os_build;
    d.os_build_date = host.os_build_date;
  }
  return d;
}

std::string driver_id_of(std::initializer_list<std::string_view> parts) {
  return short_hash(fmt::format("{}", fmt::join(parts, "\n")));
}

// Compares by the digest where a store has given one.
struct TraitsKey {
  const Description& of;
  bool operator==(const TraitsKey& other) const {
    return of.traits_digest.empty() ? *of.traits == *other.of.traits
                                    : of.traits_digest == other.of.traits_digest;
  }
};

}  // namespace

bool Description::on_android() const { return contains_ignoring_case(os, "android"); }

std::string Description::driver_label() const {
  if (runtime == RuntimeStatus::absent) return fmt::format("no {}", api_title(api));
  if (!has_device()) return fmt::format("{} fails on start", api_title(api));
  std::string label = family + (family.empty() || release.text.empty() ? "" : " ") + release.text;
  if (label.empty()) label = "unknown driver";
  return power_mode.empty() ? label : fmt::format("{}, power mode {}", label, power_mode);
}

const Property* Description::property(std::string_view property_name) const {
  if (const Property* trait = traits->property(property_name)) return trait;
  const auto found = std::ranges::find(unit_properties, property_name, &UnitProperties::value_type::first);
  return found == unit_properties.end() ? nullptr : &found->second;
}

Properties Description::properties() const {
  Properties all(unit_properties.begin(), unit_properties.end());
  for (const auto& trait : traits->properties) all.insert(*trait);
  return all;
}

std::optional<bool> Description::has_extension(std::string_view extension) const {
  if (!traits->extensions) return {};
  return std::binary_search(traits->extensions->begin(), traits->extensions->end(), extension);
}

Description describe_device(const Report& report, const Device& device) {
  Description d = describe_host(report, identify(report.host, device), device.api);
  DriverName driver = driver_of(device);
  d.type = device.type;
  d.family = std::move(driver.family);
  d.release = std::move(driver.release);
  if (!d.model.empty()) d.power_mode = report.host.power_mode;
  d.driver_id = driver_id_of({d.family, d.release.text, tidy(device.driver), d.os_build, d.power_mode});
  d.name = device.name;
  d.reported_vendor = device.vendor;
  d.driver = device.driver;
  d.version = device.version;
  d.device_version = shortened(text_property(device.properties, api_info(device.api).version_property),
                               kLongestDeviceVersion);
  d.compute_units = device.compute_units;
  d.clock_mhz = device.clock_mhz;
  d.memory_bytes = device.memory_bytes;
  d.unit_properties = unit_properties_of(device.properties);
  d.traits = std::make_shared<Traits>(traits_of(device));
  return d;
}

Description describe_missing_runtime(const Report& report, const Runtime& runtime, const Identity& identity) {
  Description d = describe_host(report, identity, runtime.api);
  d.runtime = runtime.status;
  d.driver_id = driver_id_of({d.os, d.os_version, d.os_build});
  d.traits = std::make_shared<Traits>();
  return d;
}

const Description* typical_description(std::vector<const Description*> all) {
  keep_commonest(all, &Description::runtime);
  keep_commonest(all, [](const Description& d) { return TraitsKey{d}; });
  keep_commonest(all, &Description::compute_units);
  for (const auto text : {&Description::version, &Description::device_version, &Description::driver,
                          &Description::name, &Description::reported_vendor, &Description::chip,
                          &Description::model, &Description::os, &Description::arch}) {
    keep_commonest(all, text);
  }
  keep_commonest(all, &Description::host_kind);
  if (!all.front()->model.empty()) {  // A desktop chip is found in many different hosts.
    for (const auto text :
         {&Description::host_maker, &Description::host_model, &Description::soc, &Description::os_version})
      keep_commonest(all, text);
  }
  // Units differ a little in memory, so there may be no commonest size. The median one is kept.
  std::vector<const Description*> by_memory = all;
  std::ranges::sort(by_memory, {}, &Description::memory_bytes);
  const auto memory = by_memory[(by_memory.size() - 1) / 2]->memory_bytes;
  std::erase_if(all, [&](const Description* d) { return d->memory_bytes != memory; });
  keep_commonest(all, &Description::clock_mhz);
  keep_commonest(all, &Description::unit_properties);
  return all.front();
}

}  // namespace gpucensus
