// Compiles OpenCL source and hands out its kernels.
#include "probe/backends/opencl/program.hpp"

#include <algorithm>
#include <map>

#include "probe/backends/driver_text.hpp"

namespace gpucensus::opencl {
namespace {

class OpenClProgram : public Program {
 public:
  OpenClProgram(const Functions& cl, cl_context context, cl_device_id device, const ProgramSource& source)
      : cl_(cl), device_(device), program_(nullptr, cl.clReleaseProgram) {
    cl_int code = CL_SUCCESS;
    const char* text = source.text.c_str();
    program_.reset(cl.clCreateProgramWithSource(context, 1, &text, nullptr, &code));
    require(code, "clCreateProgramWithSource");

    std::string options = "-w";
    for (const std::string& define : source.defines) options += " -D" + define;
    code = cl.clBuildProgram(program_.get(), 1, &device, options.c_str(), nullptr, nullptr);
    if (code == CL_COMPILER_NOT_AVAILABLE) throw Failure(Status::unsupported, "the driver has no compiler");
    if (code == CL_BUILD_PROGRAM_FAILURE) {
      const std::string log = build_log();
      if (tells_of_no_memory(log)) throw OutOfMemory("the compiler gave up");
      throw Failure(Status::compile_error, first_error(log));
    }
    require(code, "clBuildProgram");
  }

  Kernel* find_kernel(const std::string& name) override {
    if (const auto known = kernels_.find(name); known != kernels_.end()) return &known->second;
    cl_int code = CL_SUCCESS;
    Owned<cl_kernel> kernel(cl_.clCreateKernel(program_.get(), name.c_str(), &code), cl_.clReleaseKernel);
    if (code == CL_INVALID_KERNEL_NAME) return nullptr;
    require(code, "clCreateKernel");
    std::size_t limit = 0;
    require(cl_.clGetKernelWorkGroupInfo(kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                                         &limit, nullptr),
            "clGetKernelWorkGroupInfo");
    return &kernels_.try_emplace(name, std::move(kernel), std::max<std::size_t>(limit, 1)).first->second;
  }

 private:
  std::string build_log() const {
    std::size_t size = 0;
    cl_.clGetProgramBuildInfo(program_.get(), device_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    std::string log(size, '\0');
    cl_.clGetProgramBuildInfo(program_.get(), device_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
    return log;
  }

  const Functions& cl_;
  cl_device_id device_;
  Owned<cl_program> program_;
  std::map<std::string, OpenClKernel> kernels_;
};

}  // namespace

std::unique_ptr<Program> build_program(const Functions& cl, cl_context context, cl_device_id device,
                                       const ProgramSource& source) {
  return std::make_unique<OpenClProgram>(cl, context, device, source);
}

}  // namespace gpucensus::opencl
