// Keeps one workload running, to see how far the device slows as it heats.
#pragma once

#include "probe/measure/measure.hpp"
#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// The worker's side: a tuned workload that runs on request.
class SustainedLoad {
 public:
  SustainedLoad(Workbench& bench, const WorkloadInfo& workload);

  // Runs for about that long and checks the output. Gives the mean rate, in the workload's unit.
  Result run_for(Seconds duration);

 private:
  Workbench& bench_;
  const WorkloadInfo& workload_;
  Plan plan_;
  Tuned tuned_;
};

// The supervisor's side. It loads the device with fp32, or else with the first rate that passed, by asking
// for one stretch after another. A failure under load becomes that workload's result. Throws Interrupted,
// leaving the curve so far.
using StretchRunner = std::function<Result(const WorkloadInfo&, Seconds)>;
void sustain(Device& device, Seconds duration, const StretchRunner& run, const Progress& progress);

}  // namespace gpucensus
