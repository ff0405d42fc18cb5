// Work on one OpenCL device.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/opencl/api.hpp"

namespace gpucensus::opencl {

struct DeviceHandle {
  cl_platform_id platform;
  cl_device_id id;
};

std::unique_ptr<Session> open_session(const Functions& cl, DeviceHandle handle, const Device& device);

}  // namespace gpucensus::opencl
