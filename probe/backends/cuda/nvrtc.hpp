// Compiles kernels with the NVRTC that this machine has.
#pragma once

#include <functional>
#include <string>

#include "probe/backends/cuda/api.hpp"
#include "probe/backends/user_session.hpp"

namespace gpucensus::cuda {

struct Compiled {
  std::string image;  // of the module
  std::string ptx;
};

// Throws a Failure if the driver refuses the image.
using LoadCompiled = std::function<void(const Compiled&)>;

// Compiles for a device of that architecture (as __CUDA_ARCH__ counts), and tries each NVRTC until one gives
// an image that loads. Throws a Failure: `compile_error` if an NVRTC refuses the source, and otherwise
// `skipped`.
void load_with_nvrtc(const ProgramSource& source, int arch, const LoadCompiled& load);

// The same with the user's options and the Toolkit's headers. It may throw UserMistake too.
void load_with_nvrtc(const UserSource& source, int arch, const LoadCompiled& load);

// Takes what cuModuleLoadData gave for an image from NVRTC.
void require_loaded(const Functions& cu, Code code);

}  // namespace gpucensus::cuda
