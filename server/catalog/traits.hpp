// The properties and extensions that every unit of a chip has under one driver. Hundreds of phone models
// may share them, so they are held once, apart from the few properties that vary from unit to unit.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <vector>

#include "schema/report.hpp"
#include "server/catalog/text.hpp"

namespace gpucensus::catalog {

// A property that follows a unit's memory, clock or state.
struct Variable {
  Text name;
  std::int64_t value = 0;
  bool operator==(const Variable&) const = default;
  static auto members(auto& self) { return std::tie(self.name, self.value); }
};

std::vector<Variable> variables_of(const Device& device);

// Equal exactly when two devices have the same traits.
using TraitsDigest = std::array<std::uint64_t, 2>;
TraitsDigest traits_digest(const Device& device);

using NamedProperty = std::pair<std::string, Property>;

// Whether the property is a size or a maximum, so that "at least" means something.
bool is_limit(std::string_view name);

struct Traits {
  Traits() = default;
  explicit Traits(const Device& device);

  const Property* property(std::string_view name) const;
  std::optional<bool> has_extension(std::string_view name) const;

  // Sorted by name. Equal properties are one object, which stays until the process ends.
  std::vector<const NamedProperty*> properties;
  std::vector<const NamedProperty*> limits;  // those of the above that are limits with a whole number
  std::optional<std::vector<Text>> extensions;
};

}  // namespace gpucensus::catalog
