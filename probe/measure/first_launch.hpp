// Tells the supervisor that a kernel is being launched for the first time.
#pragma once

#include <optional>

#include "probe/backends/phase.hpp"
#include "probe/measure/workbench.hpp"

namespace gpucensus {

// Keep it alive until the launch has ended. A CPU's driver generates code then, so it gets a build's
// deadline.
class FirstLaunchScope {
 public:
  explicit FirstLaunchScope(const Workbench& bench) {
    if (bench.limits().is_cpu) building_.emplace(Phase::building);
  }

 private:
  PhaseScope launching_{Phase::first_launch};
  std::optional<PhaseScope> building_;
};

}  // namespace gpucensus
