// The CUDA back end, on the driver API.
#pragma once

#include "probe/backends/driver.hpp"

namespace gpucensus::cuda {

// BackendInfo describes these three.
std::vector<Driver> search(const Root& root);
std::vector<std::string> device_nodes(const Root& root);
std::unique_ptr<Backend> load(const Driver& driver, const LibraryPlace& place);

}  // namespace gpucensus::cuda
