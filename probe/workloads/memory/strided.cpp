// strided: a matrix walked against its storage order.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_strided(Workbench& bench) {
  static constexpr std::size_t kColumns = kBlockFloats;
  Plan plan = streaming_plan(bench, "strided", {kLineGroups.gpu, {16}});
  plan.sizing.largest = std::min(plan.sizing.largest, 32768 * kColumns);
  plan.sizing.uncached /= 4;  // each float read brings a whole cache line with it
  plan.load = [&bench, values = random_values<float>(1, kValueBound)](std::size_t count) {
    const std::size_t rows = count / kColumns;
    const DeviceArray<float> in(bench, count, values);
    const DeviceArray<float> out(bench, count);
    Problem problem = streaming_problem(2, out);
    problem.launch = [=, &bench](const Variant& variant) {
      launch_grid(bench, variant, {divide_up(rows, variant.shape.x), kColumns},
                  {in.buffer(), out.buffer(), u32(rows), u32(kColumns)});
    };
    problem.verify = [=](const Variant&) {
      out.expect(count, [&](std::size_t i) { return values[(i % rows * kColumns + i / rows) % kPeriod]; });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
