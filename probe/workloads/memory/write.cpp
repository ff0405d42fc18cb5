// write: nothing in, a float array out.
#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_write(Workbench& bench) {
  static constexpr std::uint32_t kMultiplier = 0x9E3779B1;
  Plan plan = streaming_plan(bench, "write", {{{256}, {512}, {128}}, {128}});
  plan.load = [&bench](std::size_t count) {
    const DeviceArray<float> out(bench, count);
    Problem problem = streaming_problem(1, out);
    problem.launch = [=, &bench](const Variant& variant) {
      const std::size_t items = count / variant.shape.x;
      launch_line(bench, variant, items, {out.buffer(), u32(items), kMultiplier});
    };
    problem.verify = [=](const Variant& variant) {
      out.expect(count, [&](std::size_t i) {
        return static_cast<float>((u32(i / variant.shape.x) * kMultiplier) >> 8);
      });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
