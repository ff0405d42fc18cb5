// The user's own kernels on a CUDA device.
#pragma once

#include "probe/backends/cuda/api.hpp"
#include "probe/backends/user_session.hpp"

namespace gpucensus::cuda {

struct DeviceMemory : Buffer {
  Address address = 0;
};

inline Address address_of(const Buffer& buffer) { return static_cast<const DeviceMemory&>(buffer).address; }

// For the current context. `arch` counts as __CUDA_ARCH__ does.
std::unique_ptr<UserSession> open_user_session(const Functions& cu, int arch);

}  // namespace gpucensus::cuda
