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
  Seconds timeout = Seconds(kDefaultTimeoutSeconds);  // for each workload, apart from compiling
  std::optional<Seconds> sustain;                     // how long to keep each device loaded afterwards
};

// Called before each step, such as "3/35 copy", with the share of that pass over the device that is done.
using Progress = std::function<void(const Device&, std::string_view step, double share_done)>;

Report survey(const SurveyOptions& options, const Progress& progress = {});

}  // namespace gpucensus
