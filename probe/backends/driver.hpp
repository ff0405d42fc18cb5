// The drivers that this machine may have. Finding them loads none; only a worker process loads one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "probe/backends/backend.hpp"

namespace gpucensus {

struct Driver {
  Api api = Api::opencl;
  std::string library;  // the name or path to open
};

std::vector<Driver> find_drivers();

// Throws DriverUnavailable if the driver yields no device.
std::unique_ptr<Backend> load_driver(const Driver& driver);

}  // namespace gpucensus
