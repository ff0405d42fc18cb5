// A whole run: every chosen workload on every chosen device, as a report.
#pragma once

#include <functional>
#include <vector>

#include "probe/suite/checked_suite.hpp"
#include "probe/supervisor/inventory.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// Takes the device's place in the report too.
using OnTestOutcome =
    std::function<void(std::size_t place, const Device&, const SuiteTest&, const TestOutcome&)>;

// The user's tests in a survey. On each device they follow the workloads.
struct SuiteSurvey {
  std::shared_ptr<const CheckedSuite> checked;  // or null
  std::vector<std::size_t> tests;               // the chosen ones
  bool wants_outputs = false;
  OnTestOutcome on_outcome;
};

struct SurveyOptions {
  DeviceChoice devices;
  std::vector<const WorkloadInfo*> workloads;
  SuiteSurvey suite;  // with no workload and no test, only properties are read
  std::optional<Extent> image_size;
  Seconds timeout = Seconds(kDefaultTimeoutSeconds);  // for each workload, apart from compiling
  std::optional<Seconds> sustain;                     // how long to keep each device loaded afterwards
};

// Called before each step, such as "3/35 copy", with the share of that pass over the device that is done.
using Progress = std::function<void(const Device&, std::string_view step, double share_done)>;

// Throws InvalidSuite for a mistake that only a built kernel shows.
Report survey(const SurveyOptions& options, const Progress& progress = {});

}  // namespace gpucensus
