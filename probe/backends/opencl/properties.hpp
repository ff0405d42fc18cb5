// Asks a driver everything in schema/opencl_properties.def.
#pragma once

#include "probe/backends/opencl/api.hpp"
#include "schema/report.hpp"

namespace gpucensus::opencl {

// The loader's, the platform's and the device's properties. A query that fails gives null.
Properties query_properties(const Functions& cl, cl_platform_id platform, cl_device_id device);

// One list of "order type" pairs for each kind of image and access.
Properties query_image_formats(const Functions& cl, cl_context context, const Device& device);

}  // namespace gpucensus::opencl
