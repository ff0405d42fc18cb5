// Splits a device's properties into its traits and those of the unit.
#include "schema/evidence/traits.hpp"

#include <algorithm>
#include <set>

namespace gpucensus {
namespace {

constexpr std::string_view kUnitProperties[] = {
    "CL_DEVICE_CORE_TEMPERATURE_ALTERA",  "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD",
    "CL_DEVICE_GLOBAL_MEM_SIZE",          "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE",
    "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE",    "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE",       "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD",
    "CU_DEVICE_ATTRIBUTE_CLOCK_RATE",     "CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE"};

}  // namespace

const Property* Traits::property(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      properties, name, {}, [](const auto& named) { return std::string_view(named->first); });
  return found != properties.end() && (*found)->first == name ? &(*found)->second : nullptr;
}

bool Traits::operator==(const Traits& other) const {
  const bool same_extensions =
      extensions && other.extensions ? *extensions == *other.extensions : extensions == other.extensions;
  return same_extensions && std::ranges::equal(properties, other.properties,
                                               [](const auto& a, const auto& b) { return *a == *b; });
}

Traits traits_of(const Device& device) {
  Traits traits;
  traits.properties.reserve(device.properties.size());
  for (const auto& [name, value] : device.properties) {
    if (std::ranges::count(kUnitProperties, name) == 0)
      traits.properties.push_back(std::make_shared<NamedProperty>(name, value));
  }
  if (device.extensions) {
    const std::set<std::string_view> names(device.extensions->begin(), device.extensions->end());
    traits.extensions = std::make_shared<std::vector<std::string>>(names.begin(), names.end());
  }
  return traits;
}

UnitProperties unit_properties_of(const Properties& properties) {
  UnitProperties found;
  for (const std::string_view name : kUnitProperties) {
    if (const auto property = properties.find(name); property != properties.end())
      found.emplace_back(name, property->second);
  }
  return found;
}

}  // namespace gpucensus
