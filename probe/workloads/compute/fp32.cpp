// fp32: the peak rate of single-precision multiply-adds.
#include "probe/workloads/compute/chains.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_fp32(Workbench& bench) {
  Plan plan = chains_plan(bench, "fp32",
                          counting_chains<float>([](double value) { return static_cast<float>(value); }));
  plan.ceiling = bench.limits().fp32_flops;
  return plan;
}

}  // namespace gpucensus
