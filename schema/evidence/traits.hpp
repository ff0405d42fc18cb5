// A device's properties in two parts: the traits that all units of a chip have under one driver, and the few
// that vary from unit to unit. Hundreds of phone models can then share one set of traits.
#pragma once

#include <memory>
#include <span>

#include "schema/report.hpp"

namespace gpucensus {

using NamedProperty = std::pair<std::string, Property>;

struct Traits {
  std::shared_ptr<const std::vector<std::string>> extensions;    // sorted; null if they are unknown
  std::vector<std::shared_ptr<const NamedProperty>> properties;  // sorted by name

  const Property* property(std::string_view name) const;
  bool operator==(const Traits& other) const;
};

Traits traits_of(const Device& device);

// Properties that follow a unit's memory, clock or state. Their names are views of constants.
using UnitProperties = std::vector<std::pair<std::string_view, Property>>;

UnitProperties unit_properties_of(const Properties& properties);

}  // namespace gpucensus
