// Runs the workloads on one device, whatever its driver does.
#pragma once

#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// The two halves of asking for the properties that need a context. The second returns false if the driver
// hung.
void request_late_properties(const FoundDevice& found);
bool add_late_properties(FoundDevice& found, Seconds timeout);

// A result without a figure. It records the options that decide whether the result is evidence.
Result failed_result(const WorkloadInfo& workload, const Failure& failure, const SurveyOptions& options);

// Adds a result for each workload, and the sustained curve. Throws Interrupted, leaving what it has so far.
void run_workloads(FoundDevice& found, const SurveyOptions& options, const Progress& progress);

}  // namespace gpucensus
