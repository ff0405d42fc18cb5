// CUDA modules and their kernels.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/cuda/api.hpp"

namespace gpucensus::cuda {

struct CudaKernel : Kernel {
  CudaKernel(Handle function, std::size_t most_items) : handle(function), limit(most_items) {}
  std::size_t group_limit() const override { return limit; }

  Handle handle;
  std::size_t limit;
};

// Loads the module that the build embedded under the source's name, or else compiles it with NVRTC.
// GPUCENSUS_NVRTC=1 in the environment passes over the embedded one. `arch` counts as __CUDA_ARCH__ does.
std::unique_ptr<Program> build_program(const Functions& cu, int arch, const ProgramSource& source);

// Loads the image that an earlier program was loaded from.
std::unique_ptr<Program> load_program(const Functions& cu, const std::string& binary);

}  // namespace gpucensus::cuda
