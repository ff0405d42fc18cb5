// The properties that a report may hold, by name: opencl_properties.def and cuda_attributes.def as one table.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "schema/opencl_type.hpp"
#include "schema/report.hpp"

namespace gpucensus {

// How a report holds a value.
enum class PropertyKind { text, boolean, number, numbers, texts, constant, constants };

struct PropertyInfo {
  std::string_view name;
  Api api;
  OpenClType type;  // a CUDA attribute counts as u32

  PropertyKind kind() const;
  // The names that a `constant` or `constants` can take.
  std::vector<const char*> constants() const;
};

// Sorted by name.
std::span<const PropertyInfo> known_properties();
const PropertyInfo* find_property(std::string_view name);

}  // namespace gpucensus
