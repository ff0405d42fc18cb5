// A clock that stands still while the machine is suspended or the probe is frozen. Deadlines use it.
#pragma once

#include "probe/backends/backend.hpp"

namespace gpucensus {

// The time since the first call. A gap of seconds between two calls is taken for a pause and left out, so
// code that waits must call this often. Only the supervisor's main thread may use it.
Seconds awake_time();

// The number of such pauses so far.
unsigned pause_count();

}  // namespace gpucensus
