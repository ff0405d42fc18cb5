// What the probe and the registry both know about each workload. The list itself is workloads.def.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "schema/enum_names.hpp"

namespace gpucensus {

enum class Group { memory, compute, latency, filters, vision, algorithms, correctness, suite };
constexpr auto names_of(Group) {
  return std::array{"memory", "compute",    "latency",     "filters",
                    "vision", "algorithms", "correctness", "suite"};
}

// A check that measures nothing has the unit `none`.
enum class Unit {
  gigabytes,
  gigaflops,
  gigaops,
  microseconds,
  megapixels,
  megaitems,
  gigapairs,
  milliseconds,
  none
};
constexpr auto names_of(Unit) {
  return std::array{"GB/s", "GFLOP/s", "GOP/s", "us", "Mpx/s", "Mitem/s", "Gpair/s", "ms", ""};
}

constexpr bool higher_is_better(Unit unit) {
  return unit != Unit::microseconds && unit != Unit::milliseconds;
}

struct WorkloadInfo {
  std::string_view name;
  Group group;
  Unit unit;
  std::uint32_t revision;
  std::string_view summary;
};

inline constexpr std::array kWorkloads{
#define WORKLOAD(name, group, unit, revision, summary) \
  WorkloadInfo{#name, Group::group, Unit::unit, revision, summary},
#include "schema/workloads.def"
#undef WORKLOAD
};

// A device that passes these, and fails nothing, is verified.
inline constexpr std::array<std::string_view, 3> kCoreWorkloads{"vector_add", "fp32", "median3"};

// These can pass on a device that runs no kernel at all.
inline constexpr std::array<std::string_view, 2> kTransferWorkloads{"upload", "download"};

constexpr const WorkloadInfo* find_workload(std::string_view name) {
  for (const WorkloadInfo& workload : kWorkloads) {
    if (workload.name == name) return &workload;
  }
  return nullptr;
}

}  // namespace gpucensus
