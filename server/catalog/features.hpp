// How many devices have each extension and reach each limit.
#pragma once

#include "server/catalog/entry.hpp"

namespace gpucensus::catalog {

struct ExtensionCoverage {
  Text name;
  std::int32_t yes = 0, no = 0, unknown = 0;
};

struct LimitCoverage {
  struct Step {
    std::int64_t value = 0;
    std::int32_t at_least = 0;  // devices
  };
  std::string_view name;
  Api api = Api::opencl;
  std::int32_t known = 0, unknown = 0;
  std::int64_t median = 0;
  std::vector<Step> steps;  // rising, from the lowest value to the highest; a few where there are many
};

struct VersionCoverage {
  Api api = Api::opencl;
  Text version;
  std::int32_t devices = 0, at_least = 0;
};

struct Coverage {
  std::array<std::int32_t, names_of(Api{}).size()> devices{};  // by API
  std::vector<ExtensionCoverage> extensions;                   // the commonest first
  std::vector<LimitCoverage> limits;                           // by name
  std::vector<VersionCoverage> versions;                       // by API, rising
};

// Each entry counts once, by the driver that it shows. Those without a device do not count.
Coverage coverage_of(std::span<const EntryPtr> entries);

}  // namespace gpucensus::catalog
