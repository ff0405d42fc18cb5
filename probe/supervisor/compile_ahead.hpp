// Fills a driver's kernel cache from several disposable processes at once.
#pragma once

#include <span>

#include "probe/supervisor/inventory.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// A CPU device, or one with little memory or the host's own, which further processes would crowd.
bool is_small(const Device& device);

// Builds the programs of these workloads and drops them. It returns once every process is gone, so that it
// disturbs no timing, and what befalls them is recorded nowhere. Does nothing for a small device.
void compile_ahead(const FoundDevice& found, std::span<const WorkloadInfo* const> workloads,
                   const Settings& settings, Seconds timeout);

}  // namespace gpucensus
