// read: a float array in, a few partial sums out. Only the bytes read count.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

struct Walk {
  std::size_t items;
  std::size_t step;
  std::size_t stride;
};

// A GPU wants neighbouring items to read neighbouring bytes. A CPU follows a few such streams well, and
// beyond that wants each item to read one stretch.
Walk walk_for(const Limits& limits, Extent shape, std::size_t count) {
  constexpr std::size_t kMostCpuStreams = 8;
  const std::size_t items = count / shape.area();
  return limits.takes_cpu_shapes() && shape.y > kMostCpuStreams ? Walk{items, shape.y, 1}
                                                                : Walk{items, 1, items};
}

}  // namespace

Plan plan_read(Workbench& bench) {
  static constexpr std::size_t kFewestFloatsPerItem = 128;
  Plan plan = streaming_plan(bench, "read");
  plan.load = [&bench, values = random_values<float>(1, kValueBound)](std::size_t count) {
    const DeviceArray<float> in(bench, count, values);
    const DeviceArray<float> sums(bench, count / kFewestFloatsPerItem);
    Problem problem = streaming_problem(1, in);
    problem.outputs = {sums};
    problem.launch = [=, &bench](const Variant& variant) {
      const Walk walk = walk_for(bench.limits(), variant.shape, count);
      launch_line(bench, variant, walk.items,
                  {in.buffer(), sums.buffer(), u32(walk.items), u32(walk.step), u32(walk.stride)});
    };
    problem.verify = [=, &bench](const Variant& variant) {
      const Extent shape = variant.shape;
      const Walk walk = walk_for(bench.limits(), shape, count);
      const auto sum_of = [&](std::size_t item) {
        float sum = 0;
        for (std::size_t load = 0; load < shape.y; ++load) {
          const std::size_t vector = item * walk.step + load * walk.stride;
          for (std::size_t lane = 0; lane < shape.x; ++lane)
            sum += values[(vector * shape.x + lane) % kPeriod];
        }
        return sum;
      };
      sums.expect(walk.items, sum_of, shape.area() / kFewestFloatsPerItem);
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
