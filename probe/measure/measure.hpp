// The measuring engine: check, fit, tune, time, and check again.
#pragma once

#include "probe/measure/plan.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// Poisons the output, launches that many times and verifies. Throws a Failure that names variant and size.
void check(Workbench& bench, const Problem& problem, const Variant& variant, int launches = 1);

// The fastest variant, loaded at the size that fits the device, on a warm device.
struct Tuned {
  Variant variant;
  Problem problem;
  Fit fit;
  std::map<std::string, double> rates;  // in work per second, for the variants that name a metric
};

// Checks every variant first. Throws a Failure.
Tuned tune(Workbench& bench, const Plan& plan);

// The time of one launch, with the output checked afterwards.
Estimate time_checked(Workbench& bench, const Problem& problem, const Variant& variant, Seconds budget,
                      bool host_timed = false);

// A rate, in work per second, as a figure in the unit.
double in_unit(Unit unit, double rate);

// Gives an `ok` result, or throws a Failure.
Result measure(Workbench& bench, const WorkloadInfo& workload, const Plan& plan);

// A result with no figure.
Result result_for(const WorkloadInfo& workload, Status status, std::string_view detail);

void add_detail(Result& result, std::string_view detail);

// Times `part(0)`, `part(1)`... for a few milliseconds, and scales that to all `parts`.
Seconds time_in_parts(std::size_t parts, const std::function<void(std::size_t)>& part);

}  // namespace gpucensus
