// fp64: the peak rate of double-precision multiply-adds.
#include "probe/workloads/compute/chains.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_fp64(Workbench& bench) {
  if (!bench.limits().advertises_fp64)
    throw Failure(Status::unsupported, "the device has no double precision");
  Plan plan = chains_plan(bench, "fp64", counting_chains<double>([](double value) { return value; }));
  plan.ceiling = bench.limits().fp64_flops;
  return plan;
}

}  // namespace gpucensus
