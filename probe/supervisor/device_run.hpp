// The workloads on one device, and what to do when its driver misbehaves.
#pragma once

#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// The worker's side of what follows.
Service survey_service();

// The two halves of asking for the properties that take a context. The second gives false if the driver hung.
void request_late_properties(const FoundDevice& found);
bool add_late_properties(FoundDevice& found, Seconds timeout);

// Adds a result for each workload, and the sustained curve. Throws Interrupted, leaving what it has so far.
void run_workloads(FoundDevice& found, const SurveyOptions& options, const Progress& progress);

}  // namespace gpucensus
