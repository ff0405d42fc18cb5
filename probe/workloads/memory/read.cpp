// read: a float array in, a few partial sums out. Only the bytes read count.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_read(Workbench& bench) {
  constexpr std::size_t kFewestFloatsPerItem = 32;
  // A GPU wants neighbouring items to read neighbouring bytes; a CPU wants each item to read on and on.
  const std::size_t spread = bench.limits().is_cpu ? 1 : 32;
  Plan plan = streaming_plan(bench, "read");
  plan.load = [&bench, spread, values = random_values<float>(1, kValueBound)](std::size_t count) {
    const DeviceArray<float> in(bench, count, values);
    const DeviceArray<float> sums(bench, count / kFewestFloatsPerItem);
    Problem problem = streaming_problem(1, in);
    problem.outputs = {sums};
    problem.launch = [=, &bench](const Variant& variant) {
      const std::size_t items = count / variant.shape.area();
      launch_line(bench, variant, items, {in.buffer(), sums.buffer(), u32(items), u32(spread)});
    };
    problem.verify = [=](const Variant& variant) {
      const auto [lanes, loads] = variant.shape;
      sums.expect(count / variant.shape.area(), [&, lanes = lanes, loads = loads](std::size_t item) {
        float sum = 0;
        for (std::size_t load = 0; load < loads; ++load) {
          const std::size_t vector = (item / spread * loads + load) * spread + item % spread;
          for (std::size_t lane = 0; lane < lanes; ++lane) sum += values[(vector * lanes + lane) % kPeriod];
        }
        return sum;
      });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
