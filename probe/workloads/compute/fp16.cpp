// fp16: the peak rate of half-precision multiply-adds, tried on a GPU even where the driver does not list it.
#include <bit>

#include "probe/backends/phase.hpp"
#include "probe/measure/measure.hpp"
#include "probe/workloads/compute/chains.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

// For values that a half holds exactly.
std::uint32_t two_halves(double value) {
  if (value == 0) return 0;
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const std::uint32_t half = ((bits >> 16) & 0x8000) | (((bits & 0x7FFFFFFF) >> 13) - ((127 - 15) << 10));
  return half * 0x10001;
}

Plan half_plan(Workbench& bench) {
  Chains<std::uint32_t> chains = counting_chains(two_halves);
  chains.operations_per_step = 4;
  Plan plan = chains_plan(bench, "fp16", chains);
  plan.ceiling = bench.limits().fp16_flops;
  return plan;
}

}  // namespace

Plan plan_fp16(Workbench& bench) {
  if (bench.limits().advertises_fp16) return half_plan(bench);
  const Failure absent(Status::unsupported, "the device has no half precision");
  // A CPU's compiler would emulate it in floats.
  if (bench.limits().is_cpu || bench.limits().api == Api::cuda) throw Failure(absent);
  try {
    const PhaseScope unpromised(Phase::trial);
    Plan plan = half_plan(bench);
    const Problem trial = plan.load(plan.check_amount);
    for (const Variant& variant : plan.variants) check(bench, trial, variant);
    plan.note = "works, though the driver does not advertise cl_khr_fp16";
    return plan;
  } catch (const GroupRefused&) {
    throw;
  } catch (const Failure& failure) {
    if (is_failure(failure.status())) throw Failure(absent);  // the driver never promised it
    throw;
  }
}

}  // namespace gpucensus
