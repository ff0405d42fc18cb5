// vector_add: two float arrays in, their sum out.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_vector_add(Workbench& bench) {
  Plan plan = streaming_plan(bench, "vector_add");
  for (Variant& variant : plan.variants) variant.metric = "width" + std::to_string(variant.shape.x);
  plan.load = [&bench](std::size_t count) {
    const auto left = random_values<float>(1, kValueBound);
    const auto right = random_values<float>(2, kValueBound);
    const DeviceArray<float> a(bench, count, left);
    const DeviceArray<float> b(bench, count, right);
    const DeviceArray<float> sum(bench, count);
    Problem problem = streaming_problem(3, sum);
    problem.launch = [=, &bench](const Variant& variant) {
      const std::size_t items = count / variant.shape.x;
      launch_line(bench, variant, items, {a.buffer(), b.buffer(), sum.buffer(), u32(items)});
    };
    problem.verify = [=](const Variant&) {
      sum.expect(count, [&](std::size_t i) { return left[i % kPeriod] + right[i % kPeriod]; });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
