// vector_add: two float arrays in, their sum out.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_vector_add(Workbench& bench) {
  Plan plan = streaming_plan(bench, "vector_add");
  for (Variant& variant : plan.variants) variant.metric = "width" + std::to_string(variant.shape.x);
  plan.load = [&bench, left = random_values<float>(1, kValueBound),
               right = random_values<float>(2, kValueBound)](std::size_t count) {
    const DeviceArray<float> a(bench, count, left);
    const DeviceArray<float> b(bench, count, right);
    const DeviceArray<float> sum(bench, count);
    return Problem{
        .work = 3.0 * static_cast<double>(sum.size_bytes()),
        .size = "3 x " + bytes_in_words(sum.size_bytes()),
        .launch =
            [=, &bench](const Variant& variant) {
              const std::size_t items = count / variant.shape.x;
              launch_line(bench, variant, items, {a.buffer(), b.buffer(), sum.buffer(), u32(items)});
            },
        .verify =
            [=](const Variant&) {
              sum.expect(count, [&](std::size_t i) { return left[i % kPeriod] + right[i % kPeriod]; });
            },
        .outputs = {sum}};
  };
  return plan;
}

}  // namespace gpucensus
