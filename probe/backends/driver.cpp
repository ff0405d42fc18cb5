// Lists the drivers to try, and loads one.
#include "probe/backends/driver.hpp"

#include "probe/backends/cuda/backend.hpp"
#include "probe/backends/opencl/backend.hpp"

namespace gpucensus {

std::vector<Driver> find_drivers() { return {{Api::opencl, "libOpenCL.so.1"}, {Api::cuda, "libcuda.so.1"}}; }

std::unique_ptr<Backend> load_driver(const Driver& driver) {
  const SymbolLookup lookup = open_library(driver.library);
  return driver.api == Api::opencl ? opencl::load(lookup) : cuda::load(lookup);
}

}  // namespace gpucensus
