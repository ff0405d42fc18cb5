// Compiles kernels with the NVRTC that this machine has.
#pragma once

#include <functional>
#include <string>

#include "probe/backends/backend.hpp"

namespace gpucensus::cuda {

// Compiles for a device of that architecture (as __CUDA_ARCH__ counts), and hands the module's image to
// `load`, which throws a Failure if the driver refuses it. Tries each NVRTC until one gives an image that
// loads. Throws a Failure: `compile_error` if an NVRTC refuses the source, and otherwise `skipped`.
void load_with_nvrtc(const ProgramSource& source, int arch,
                     const std::function<void(const std::string&)>& load);

}  // namespace gpucensus::cuda
