// Compiles kernels with the NVRTC that this machine has.
#pragma once

#include <string>

#include "probe/backends/backend.hpp"

namespace gpucensus::cuda {

// Gives a module image for a device of that architecture (as __CUDA_ARCH__ counts). Throws a Failure:
// `skipped` where there is no NVRTC for the device, `compile_error` where it refuses the source.
std::string compile_with_nvrtc(const ProgramSource& source, int arch);

}  // namespace gpucensus::cuda
