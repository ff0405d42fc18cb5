// A whole run: every chosen workload on every chosen device, as a report.
#pragma once

#include <functional>
#include <vector>

#include "probe/supervisor/inventory.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

struct SurveyOptions {
  DeviceChoice devices;
  std::vector<const WorkloadInfo*> workloads;  // none for properties alone
  std::optional<Extent> image_size;
  Seconds timeout = std::chrono::seconds(60);  // for each workload, compiling included
};

// Told before each workload starts; the device holds the results so far.
using Progress = std::function<void(const Device&, const WorkloadInfo&, std::size_t workload_count)>;

Report survey(const SurveyOptions& options, const Progress& progress = {});

}  // namespace gpucensus
