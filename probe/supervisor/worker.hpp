// The worker's side: it loads one driver, and performs the supervisor's requests.
#pragma once

#include "probe/backends/driver.hpp"
#include "probe/measure/image.hpp"
#include "probe/measure/workbench.hpp"
#include "probe/supervisor/worker_process.hpp"

namespace gpucensus {

struct Suite;

// A worker inherits these when it is forked, so large inputs never pass through a message.
struct WorkerInputs {
  Settings settings;
  const Image* picture = nullptr;
  const Suite* suite = nullptr;
};

// Returns when the driver does not load, or when the supervisor has gone.
void serve_requests(const Channel& channel, const Driver& driver, const WorkerInputs& inputs);

}  // namespace gpucensus
