// Finds a workload's function by its place in the list, and runs what that gives.
#include "probe/workloads/plans.hpp"

#include "probe/measure/measure.hpp"

namespace gpucensus {
namespace {

using PlanFunction = Plan (*)(Workbench&);
using CheckFunction = Check (*)(Workbench&);
using WorkloadFunction = std::variant<PlanFunction, CheckFunction>;

WorkloadFunction function_of(const WorkloadInfo& workload) {
  constexpr WorkloadFunction kFunctions[] = {
#define WORKLOAD(name, group, unit, revision, summary) &plan_##name,
#include "schema/workloads.def"
#undef WORKLOAD
  };
  return kFunctions[find_workload(workload.name) - kWorkloads.data()];
}

Result run_check(Workbench& bench, const WorkloadInfo& workload) {
  const auto start = std::chrono::steady_clock::now();
  const Check check = std::get<CheckFunction>(function_of(workload))(bench);
  const std::chrono::duration<double, std::milli> building = std::chrono::steady_clock::now() - start;
  Result result = result_for(workload, Status::ok, {});
  result.metrics["build_ms"] = significant(building.count());
  check(result);
  return result;
}

}  // namespace

Plan plan_for(const WorkloadInfo& workload, Workbench& bench) {
  return std::get<PlanFunction>(function_of(workload))(bench);
}

void build_workload(Workbench& bench, const WorkloadInfo& workload) {
  std::visit([&](auto function) { function(bench); }, function_of(workload));
}

Result run_workload(Workbench& bench, const WorkloadInfo& workload) {
  if (workload.unit == Unit::none) return run_check(bench, workload);
  return measure(bench, workload, plan_for(workload, bench));
}

}  // namespace gpucensus
