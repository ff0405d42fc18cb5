// The measuring engine: check, fit, tune, time, and check again.
#pragma once

#include "probe/measure/plan.hpp"
#include "probe/measure/tuning.hpp"
#include "schema/workloads.hpp"

namespace gpucensus {

// Poisons the outputs, or calls the problem's own `reset`.
void reset_outputs(const Problem& problem, const Variant& variant);

// Poisons the output, launches that many times and verifies. Throws a Failure that names variant and size.
void check(Workbench& bench, const Problem& problem, const Variant& variant, int launches = 1);

// The fastest variant, loaded at the size that fits the device, on a warm device.
struct Tuned : Choice {
  Problem problem;
};

// Checks every variant first. Throws a Failure.
Tuned tune(Workbench& bench, const Plan& plan);

// Launches back to back, with the overhead that the problem's figure leaves out.
Timing time_batch(Workbench& bench, const Problem& problem, const Variant& variant, int repeats);

// The time of one launch, with the output checked afterwards.
Estimate time_checked(Workbench& bench, const Problem& problem, const Variant& variant, Seconds budget,
                      bool host_timed = false);

// The same, briefly, for a figure beside the main one: in work per second.
double side_rate(Workbench& bench, const Problem& problem, const Variant& variant, bool host_timed = false);

// Rounds to five digits, since more would be noise.
double significant(double value);

// A rate, in work per second, as a figure in the unit.
double in_unit(Unit unit, double rate);

// Sets the noise, the samples and the timer, and says if there were too few samples.
void add_estimate(Result& result, const Estimate& estimate);

// Measures again, a few times at most, while the result is disturbed.
Result retry_while_disturbed(Workbench& bench, const std::function<Result()>& take_figure);

// Gives an `ok` result, or throws a Failure.
Result measure(Workbench& bench, const WorkloadInfo& workload, const Plan& plan);

// A result with no figure.
Result result_for(const WorkloadInfo& workload, Status status, std::string_view detail);

void add_detail(Result& result, std::string_view detail);

// Times `part(0)`, `part(1)`... for a few milliseconds, and scales that to all `parts`.
Seconds time_in_parts(std::size_t parts, const std::function<void(std::size_t)>& part);

// The same for a reference that gives an answer for each of `count` inputs.
template <class Reference>
Seconds time_each(std::size_t count, const Reference& reference) {
  constexpr std::size_t kPerPart = 16;           // so that reading the clock does not show
  std::optional<decltype(reference(0))> answer;  // kept, so that the work is done
  return time_in_parts(divide_up(count, kPerPart), [&](std::size_t part) {
    for (std::size_t i = part * kPerPart; i < std::min(count, (part + 1) * kPerPart); ++i)
      answer = reference(i);
  });
}

}  // namespace gpucensus
