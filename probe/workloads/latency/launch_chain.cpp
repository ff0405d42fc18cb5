// launch_chain: the cost of each step when a sequential loop launches one kernel a step, and when it is
// batched.
#include <limits>

#include "probe/measure/measure.hpp"
#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr int kMostSteps = 256;
constexpr std::size_t kCodes = 8;
constexpr int kCoordinateBound = 4096;

std::vector<int> reference(const std::vector<int>& samples, std::vector<int> codes) {
  for (std::size_t at = 0; at < samples.size(); at += 2) {
    std::size_t nearest = 0;
    int least = std::numeric_limits<int>::max();
    for (std::size_t code = 0; code < codes.size(); code += 2) {
      const int dx = samples[at] - codes[code];
      const int dy = samples[at + 1] - codes[code + 1];
      if (dx * dx + dy * dy < least) {
        least = dx * dx + dy * dy;
        nearest = code;
      }
    }
    for (const std::size_t axis : {0, 1})
      codes[nearest + axis] = (3 * codes[nearest + axis] + samples[at + axis]) / 4;
  }
  return codes;
}

Problem training(Workbench& bench, int steps, int steps_per_launch) {
  const auto sample_values = random_values<int>(1, kCoordinateBound, 2 * static_cast<std::size_t>(steps));
  const auto start = random_values<int>(2, kCoordinateBound, 2 * kCodes);
  const DeviceArray<int> samples(bench, sample_values);
  const DeviceArray<int> codes(bench, start);
  Problem problem{.work = static_cast<double>(steps), .size = std::to_string(steps) + " steps"};
  problem.launch = [=, &bench](const Variant& variant) {
    for (int first = 0; first < steps; first += steps_per_launch) {
      launch_line(bench, variant, 1, {samples.buffer(), codes.buffer(), first, steps_per_launch});
    }
  };
  problem.verify = [=, trained = reference(sample_values, start)](const Variant&) {
    codes.expect(trained.size(), [&](std::size_t i) { return trained[i]; });
  };
  problem.reset = [=](const Variant&) { codes.fill(start); };
  return problem;
}

}  // namespace

Plan plan_launch_chain(Workbench& bench) {
  Plan plan{.variants = variants_of(bench, "launch_chain", {{{1}}, {1}}),
            .check_amount = 7,
            .sizing = {.smallest = 16, .largest = kMostSteps, .uncached = kMostSteps},
            .load = [&bench](std::size_t steps) { return training(bench, static_cast<int>(steps), 1); },
            .host_timed = true};
  plan.annotate = [&bench](const Variant& variant, std::size_t, Result& result) {
    const Problem batched = training(bench, kMostSteps, kMostSteps);
    result.metrics["batched"] = in_unit(Unit::microseconds, side_rate(bench, batched, variant, true));
  };
  return plan;
}

}  // namespace gpucensus
