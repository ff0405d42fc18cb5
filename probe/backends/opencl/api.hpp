// The OpenCL entry points that the probe calls, bound at run time.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "probe/backends/shared_library.hpp"

// clang-format off
#define GPUCENSUS_OPENCL_FUNCTIONS(F) \
  F(clGetPlatformIDs) F(clGetPlatformInfo) F(clGetDeviceIDs) F(clGetDeviceInfo) \
  F(clCreateContext) F(clReleaseContext) F(clCreateCommandQueue) F(clReleaseCommandQueue) F(clFinish) \
  F(clCreateBuffer) F(clCreateImage2D) F(clReleaseMemObject) F(clGetSupportedImageFormats) \
  F(clCreateProgramWithSource) F(clBuildProgram) F(clGetProgramBuildInfo) F(clReleaseProgram) \
  F(clGetProgramInfo) F(clCreateProgramWithBinary) F(clEnqueueReadImage) \
  F(clCreateKernel) F(clGetKernelWorkGroupInfo) F(clSetKernelArg) F(clReleaseKernel) \
  F(clEnqueueReadBuffer) F(clEnqueueWriteBuffer) F(clEnqueueCopyBuffer) F(clEnqueueCopyBufferToImage) \
  F(clEnqueueMapBuffer) F(clEnqueueUnmapMemObject) F(clEnqueueNDRangeKernel) \
  F(clWaitForEvents) F(clGetEventInfo) F(clGetEventProfilingInfo) F(clReleaseEvent) \
  F(clGetKernelInfo) F(clCreateSubBuffer) F(clCreateSampler) F(clReleaseSampler)

// Only suites call these, on a device of OpenCL 1.2 or later. A library may lack them.
#define GPUCENSUS_OPENCL_1_2_FUNCTIONS(F) F(clGetKernelArgInfo) F(clCreateImage)
// clang-format on

namespace gpucensus::opencl {

struct Functions {
  // Throws DriverUnavailable if one of them is missing.
  explicit Functions(const SymbolLookup& lookup);

#define DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  GPUCENSUS_OPENCL_FUNCTIONS(DECLARE)
  GPUCENSUS_OPENCL_1_2_FUNCTIONS(DECLARE)
#undef DECLARE

  // Only an ICD loader has this one.
  cl_int (*clGetICDLoaderInfoOCLICD)(cl_uint, std::size_t, void*, std::size_t*) = nullptr;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

std::string error_name(cl_int code);

// Throws OutOfMemory or Failure unless the call succeeded.
void require(cl_int code, const char* call);

// The same for a call that claims memory or other resources, where CL_OUT_OF_RESOURCES is OutOfMemory too.
void require_resources(cl_int code, const char* call);

}  // namespace gpucensus::opencl
