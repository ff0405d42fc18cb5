// Splits a device's properties into traits and variables.
#include "server/catalog/traits.hpp"

#include <charconv>
#include <mutex>
#include <set>

#include "server/catalog/codec.hpp"
#include "server/crypto.hpp"

namespace gpucensus::catalog {
namespace {

constexpr std::string_view kVariables[] = {"CL_DEVICE_GLOBAL_MEM_SIZE",
                                           "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                                           "CL_DEVICE_MAX_CLOCK_FREQUENCY",
                                           "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                                           "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE",
                                           "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
                                           "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE",
                                           "CU_DEVICE_ATTRIBUTE_CLOCK_RATE",
                                           "CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE"};

// These tell of the moment, not of the device, and stay in the report alone.
constexpr std::string_view kMomentary[] = {"CL_DEVICE_GLOBAL_FREE_MEMORY_AMD",
                                           "CL_DEVICE_CORE_TEMPERATURE_ALTERA",
                                           "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD"};

bool is_trait(std::string_view name, const Property& value) {
  if (std::holds_alternative<std::int64_t>(value) && std::ranges::count(kVariables, name) != 0) return false;
  return std::ranges::count(kMomentary, name) == 0;
}

const NamedProperty* pooled(NamedProperty property) {
  static std::set<NamedProperty> pool;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return &*pool.insert(std::move(property)).first;
}

}  // namespace

std::vector<Variable> variables_of(const Device& device) {
  std::vector<Variable> variables;
  for (const std::string_view name : kVariables) {
    const auto found = device.properties.find(name);
    if (found == device.properties.end()) continue;
    if (const auto* value = std::get_if<std::int64_t>(&found->second))
      variables.push_back({Text(name), *value});
  }
  return variables;
}

TraitsDigest traits_digest(const Device& device) {
  Encoder encoder;
  encoder.put(device.extensions);
  for (const auto& [name, value] : device.properties) {
    if (!is_trait(name, value)) continue;
    encoder.put(name);
    encoder.put(value);
  }
  const std::string hex = sha256(encoder.take());
  TraitsDigest digest{};
  for (std::size_t i = 0; i < digest.size(); ++i)
    std::from_chars(&hex[16 * i], &hex[16 * i + 16], digest[i], 16);
  return digest;
}

bool is_limit(std::string_view name) {
  return name.find("_MAX") != std::string_view::npos || name.ends_with("_SIZE");
}

Traits::Traits(const Device& device) {
  properties.reserve(device.properties.size());
  for (const auto& [name, value] : device.properties) {
    if (!is_trait(name, value)) continue;
    properties.push_back(pooled({name, value}));
    if (std::holds_alternative<std::int64_t>(value) && is_limit(name)) limits.push_back(properties.back());
  }
  if (!device.extensions) return;
  const std::set<std::string_view> names(device.extensions->begin(), device.extensions->end());
  extensions.emplace(names.begin(), names.end());
}

const Property* Traits::property(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      properties, name, {}, [](const NamedProperty* property) { return std::string_view(property->first); });
  return found != properties.end() && (*found)->first == name ? &(*found)->second : nullptr;
}

std::optional<bool> Traits::has_extension(std::string_view name) const {
  if (!extensions) return {};
  return std::ranges::binary_search(*extensions, name, {},
                                    [](Text text) { return std::string_view(text.str()); });
}

}  // namespace gpucensus::catalog
