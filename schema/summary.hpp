// Typed access to a device's properties, and the summary fields that follow from them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "schema/report.hpp"

namespace gpucensus {

// A whole number or a boolean; nothing if the property is absent, failed, negative or of another type.
std::optional<std::uint64_t> number_property(const Properties& properties, std::string_view name);

// Empty if the property is absent or no text.
std::string_view text_property(const Properties& properties, std::string_view name);

bool has_extension(const Device& device, std::string_view extension);

// Fills the summary fields from the properties, leaving placeholders unknown. A field that no property
// speaks of (a CUDA device's name, driver and memory) keeps its value.
void summarise(Device& device);

}  // namespace gpucensus
