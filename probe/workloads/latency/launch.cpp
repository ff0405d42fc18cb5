// launch: the round trip of one tiny kernel.
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_launch(Workbench& bench) {
  const auto load = [&bench](std::size_t) {
    const DeviceArray<std::uint32_t> counter(bench, 1, {0});
    const auto launches = std::make_shared<std::uint32_t>();
    Problem problem{.work = 1, .size = "1 item"};
    problem.launch = [=, &bench](const Variant& variant) {
      launch_line(bench, variant, 1, {counter.buffer()});
      bench.session().finish();
      ++*launches;
    };
    problem.launch_empty = [](const Variant&) {};  // here the round trip is the figure
    // Never reset, so the last check covers every launch that was timed.
    problem.verify = [=](const Variant&) { counter.expect(1, [&](std::size_t) { return *launches; }); };
    return problem;
  };
  return {.variants = variants_of(bench, "launch", {{{1}}, {1}}), .load = load, .host_timed = true};
}

}  // namespace gpucensus
