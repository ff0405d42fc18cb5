// What the readers of clinfo's formats share. Each one respells its values as `clinfo --raw` does, and
// they are converted here.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "schema/import/readers.hpp"

namespace gpucensus::importing {

// Keeps only a property that opencl_properties.def lists, with a value of its type; the first one wins.
void take_raw(Properties& properties, std::string_view name, std::string_view value);

// Whether clinfo printed its own error in place of a value.
bool is_failed_query(std::string_view value);

struct ClinfoPlatform {
  Properties properties;
  std::optional<std::uint64_t> stated_devices;
  std::vector<Properties> devices;

  Properties& add_device();
  void state_devices(std::string_view count);
};

struct ClinfoOutput {
  std::optional<std::uint64_t> stated_platforms;
  std::vector<ClinfoPlatform> platforms;
  Properties loader;

  ClinfoPlatform& add_platform();
  void state_platforms(std::string_view count);

  // Checks that nothing is missing. `last_line` is the one that the input stops in, or empty after a line
  // break.
  Report finish(std::string_view last_line = {}) const;
};

}  // namespace gpucensus::importing
