// Runs the workloads on one device, whatever its driver does.
#pragma once

#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// The two halves of asking for the properties that need a context. The second returns false if the driver
// hung.
void request_late_properties(const FoundDevice& found);
bool add_late_properties(FoundDevice& found, Seconds timeout);

// Adds a result for each workload and each test of the device's API, and the sustained curve. `place` is the
// device's in the report. Throws Interrupted, leaving what it has so far, and InvalidSuite.
void run_workloads(FoundDevice& found, std::size_t place, const Host& host, const SurveyOptions& options,
                   const Progress& progress);

// Gives this failure to each workload and test that has no result yet.
void fail_remaining(Device& device, const Failure& failure, const SurveyOptions& options);

}  // namespace gpucensus
