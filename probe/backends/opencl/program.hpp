// OpenCL programs and their kernels.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/opencl/api.hpp"

namespace gpucensus::opencl {

struct OpenClKernel : Kernel {
  OpenClKernel(Owned<cl_kernel> kernel, std::size_t most_items)
      : handle(std::move(kernel)), limit(most_items) {}
  std::size_t group_limit() const override { return limit; }

  Owned<cl_kernel> handle;
  std::size_t limit;
  std::size_t largest_launched = 0;  // in items of a group
};

// The device that a program is for.
struct BuildTarget {
  const Functions& cl;
  cl_context context;
  cl_device_id id;
  const Device& device;
};

// The steps that built-in programs share with the user's.
Owned<cl_program> create_program(const BuildTarget& target, const std::string& text);
std::string build_log(const BuildTarget& target, cl_program program);
// Throws the Failure for what clBuildProgram gave. That of a compile error quotes the log.
void fail_build(cl_int code, const std::string& log);
// Null if the program has no such kernel.
Owned<cl_kernel> create_kernel(const Functions& cl, cl_program program, const std::string& name);

// Compiles the driver's default language, which is OpenCL C 1.x, unless the source defines
// NEEDS_NEWEST_OPENCL_C.
std::unique_ptr<Program> build_program(const BuildTarget& target, const ProgramSource& source);

std::unique_ptr<Program> load_program(const BuildTarget& target, const std::string& binary);

}  // namespace gpucensus::opencl
