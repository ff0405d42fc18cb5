// Each workload of schema/workloads.def has a function plan_NAME, beside its kernel file.
#pragma once

#include "probe/measure/plan.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

#define WORKLOAD(name, group, unit, revision, summary) Plan plan_##name(Workbench& bench);
#include "schema/workloads.def"
#undef WORKLOAD

// Builds the workload's program. Throws a Failure.
Plan plan_for(const WorkloadInfo& workload, Workbench& bench);

}  // namespace gpucensus
