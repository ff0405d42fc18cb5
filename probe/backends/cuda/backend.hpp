// The CUDA back end, on the driver API.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/shared_library.hpp"

namespace gpucensus::cuda {

// Throws DriverUnavailable if the driver yields no device.
std::unique_ptr<Backend> load(const SymbolLookup& lookup);

}  // namespace gpucensus::cuda
