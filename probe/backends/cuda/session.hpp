// Work on one CUDA device.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/cuda/api.hpp"

namespace gpucensus::cuda {

// The session's context is the thread's current one while it lives, so open one at a time.
std::unique_ptr<Session> open_session(const Functions& cu, int id, const Device& device);

}  // namespace gpucensus::cuda
