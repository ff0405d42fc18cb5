// Every CUDA call that the probe knows, succeeding without doing anything. cuda.cpp replaces some.
#include "probe/backends/cuda/api.hpp"

namespace gpucensus::cuda {

#define SUCCEED(name, suffix, parameters) \
  extern "C" [[gnu::weak]] Code name##suffix parameters { return 0; }
GPUCENSUS_CUDA_FUNCTIONS(SUCCEED)

}  // namespace gpucensus::cuda
