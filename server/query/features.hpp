// How many devices have each extension and reach each limit.
#pragma once

#include "schema/evidence/entry.hpp"

namespace gpucensus::query {

struct ExtensionCoverage {
  std::string_view name;
  int yes = 0, no = 0, unknown = 0;
};

struct LimitCoverage {
  struct Step {
    std::int64_t value = 0;
    int at_least = 0;  // devices
  };
  std::string_view name;
  Api api = Api::opencl;
  int known = 0, unknown = 0;
  std::int64_t median = 0;
  std::vector<Step> steps;  // rising, from the lowest value to the highest; a few where there are many
};

struct VersionCoverage {
  Api api = Api::opencl;
  std::string_view version;
  int devices = 0, at_least = 0, unknown = 0;
};

// Its names are views into the entries.
struct Coverage {
  std::map<Api, int> devices;
  std::vector<ExtensionCoverage> extensions;  // the commonest first
  std::vector<LimitCoverage> limits;          // by name
  std::vector<VersionCoverage> versions;      // by API, rising
};

// Each entry counts once, by the driver that it shows. Those without a device do not count.
Coverage coverage_of(std::span<const Entry* const> entries);

}  // namespace gpucensus::query
