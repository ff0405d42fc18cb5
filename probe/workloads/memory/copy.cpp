// copy: one float array in, the same out.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_copy(Workbench& bench) {
  Plan plan = streaming_plan(bench, "copy");
  plan.load = [&bench, values = random_values<float>(1, kValueBound)](std::size_t count) {
    const DeviceArray<float> in(bench, count, values);
    const DeviceArray<float> out(bench, count);
    Problem problem = streaming_problem(2, out);
    problem.launch = [=, &bench](const Variant& variant) {
      const std::size_t items = count / variant.shape.x;
      launch_line(bench, variant, items, {in.buffer(), out.buffer(), u32(items)});
    };
    problem.verify = [=](const Variant&) {
      out.expect(count, [&](std::size_t i) { return values[i % kPeriod]; });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
