// Finds and runs a workload. Each one in schema/workloads.def has a function plan_NAME beside its kernel
// file.
#pragma once

#include <type_traits>

#include "probe/measure/plan.hpp"
#include "probe/workloads/correctness/check.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// plan_NAME builds the workload's program. It gives a Plan to measure, or a Check if there is no figure.
template <Unit unit>
using PlanOrCheck = std::conditional_t<unit == Unit::none, Check, Plan>;

#define WORKLOAD(name, group, unit, revision, summary) PlanOrCheck<Unit::unit> plan_##name(Workbench& bench);
#include "schema/workloads.def"
#undef WORKLOAD

// For a workload that has a figure. Throws a Failure.
Plan plan_for(const WorkloadInfo& workload, Workbench& bench);

// Builds any workload's program, so that it is in the driver's cache. Throws a Failure.
void build_workload(Workbench& bench, const WorkloadInfo& workload);

// Measures or checks any workload. Gives an `ok` result, or throws a Failure.
Result run_workload(Workbench& bench, const WorkloadInfo& workload);

}  // namespace gpucensus
