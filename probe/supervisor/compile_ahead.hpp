// Fills a driver's kernel cache from several disposable processes at once.
#pragma once

#include <span>

#include "probe/supervisor/inventory.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// Whether further processes would crowd the device: it is a CPU, shares the host's memory, or has little.
bool is_small(const Device& device);

// Builds the programs of these workloads and drops them. Failures are not recorded. It returns only when
// every process has ended, so that it disturbs no timing. It does nothing for a small device.
void compile_ahead(const FoundDevice& found, std::span<const WorkloadInfo* const> workloads,
                   const Settings& settings, Seconds timeout);

}  // namespace gpucensus
