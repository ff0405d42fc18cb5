// Finds a workload's plan by its place in the list.
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_for(const WorkloadInfo& workload, Workbench& bench) {
  constexpr Plan (*kPlans[])(Workbench&) = {
#define WORKLOAD(name, group, unit, revision, summary) plan_##name,
#include "schema/workloads.def"
#undef WORKLOAD
  };
  return kPlans[find_workload(workload.name) - kWorkloads.data()](bench);
}

}  // namespace gpucensus
