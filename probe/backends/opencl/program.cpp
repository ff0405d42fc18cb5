// Builds an OpenCL program from source or from a binary, and hands out its kernels.
#include "probe/backends/opencl/program.hpp"

#include <algorithm>
#include <map>

#include "probe/backends/driver_text.hpp"
#include "probe/backends/phase.hpp"
#include "probe/backends/promises.hpp"

namespace gpucensus::opencl {
namespace {

class OpenClProgram : public Program {
 public:
  OpenClProgram(const BuildTarget& target, Owned<cl_program> program, const std::string& options)
      : cl_(target.cl), device_(target.id), program_(std::move(program)) {
    const cl_int code = cl_.clBuildProgram(program_.get(), 1, &device_, options.c_str(), nullptr, nullptr);
    if (code != CL_SUCCESS) fail_build(code, build_log(target, program_.get()));
  }

  Kernel* find_kernel(const std::string& name) override {
    if (const auto known = kernels_.find(name); known != kernels_.end()) return &known->second;
    Owned<cl_kernel> kernel = create_kernel(cl_, program_.get(), name);
    if (!kernel) return nullptr;
    std::size_t limit = 0;
    require_resources(cl_.clGetKernelWorkGroupInfo(kernel.get(), device_, CL_KERNEL_WORK_GROUP_SIZE,
                                                   sizeof limit, &limit, nullptr),
                      "clGetKernelWorkGroupInfo");
    return &kernels_.try_emplace(name, std::move(kernel), std::max<std::size_t>(limit, 1)).first->second;
  }

  std::string binary() const override {
    std::size_t size = 0;
    query(CL_PROGRAM_BINARY_SIZES, sizeof size, &size);
    std::string bytes(size, '\0');
    if (char* start = bytes.data(); size != 0)
      query(CL_PROGRAM_BINARIES, sizeof start, static_cast<void*>(&start));
    return bytes;
  }

 private:
  void query(cl_program_info name, std::size_t size_bytes, void* answer) const {
    const PhaseScope building(Phase::building);  // PoCL finishes compiling only when it is asked for a binary
    require_resources(cl_.clGetProgramInfo(program_.get(), name, size_bytes, answer, nullptr),
                      "clGetProgramInfo");
  }

  const Functions& cl_;
  cl_device_id device_;
  Owned<cl_program> program_;
  std::map<std::string, OpenClKernel> kernels_;
};

std::string build_options(const Device& device, const ProgramSource& source) {
  std::string options = "-w";
  if (device.version >= "2" && contains(source.text, "\n#define NEEDS_NEWEST_OPENCL_C\n"))
    options += device.version >= "3" ? " -cl-std=CL3.0" : " -cl-std=CL2.0";
  if (!promises_of(device).extended_atomics) options += " -D LACKS_EXTENDED_ATOMICS=1";
  for (const std::string& define : source.defines)
    options += " -D " + define;  // the standard's form has the space
  return options;
}

}  // namespace

Owned<cl_program> create_program(const BuildTarget& target, const std::string& text) {
  cl_int code = CL_SUCCESS;
  const char* start = text.c_str();
  Owned<cl_program> program(target.cl.clCreateProgramWithSource(target.context, 1, &start, nullptr, &code),
                            target.cl.clReleaseProgram);
  require_resources(code, "clCreateProgramWithSource");
  return program;
}

std::string build_log(const BuildTarget& target, cl_program program) {
  std::size_t size = 0;
  target.cl.clGetProgramBuildInfo(program, target.id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  target.cl.clGetProgramBuildInfo(program, target.id, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log;
}

void fail_build(cl_int code, const std::string& log) {
  if (code == CL_COMPILER_NOT_AVAILABLE) throw Failure(Status::unsupported, "the driver has no compiler");
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    if (tells_of_no_memory(log)) throw OutOfMemory("the compiler gave up");
    throw Failure(Status::compile_error, first_error(log));
  }
  require_resources(code, "clBuildProgram");
}

Owned<cl_kernel> create_kernel(const Functions& cl, cl_program program, const std::string& name) {
  cl_int code = CL_SUCCESS;
  Owned<cl_kernel> kernel(cl.clCreateKernel(program, name.c_str(), &code), cl.clReleaseKernel);
  if (code != CL_INVALID_KERNEL_NAME) require_resources(code, "clCreateKernel");
  return kernel;
}

std::unique_ptr<Program> build_program(const BuildTarget& target, const ProgramSource& source) {
  const PhaseScope building(Phase::building);
  Owned<cl_program> program = create_program(target, source.text);
  try {
    return std::make_unique<OpenClProgram>(target, std::move(program), build_options(target.device, source));
  } catch (const Failure& failure) {
    if (failure.status() == Status::compile_error && contains(failure.what(), "atomic_") &&
        !promises_of(target.device).base_atomics)
      throw Failure(Status::unsupported, "the device has no atomic functions");
    throw;
  }
}

std::unique_ptr<Program> load_program(const BuildTarget& target, const std::string& binary) {
  const PhaseScope building(Phase::building);
  cl_int code = CL_SUCCESS;
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  Owned<cl_program> program(
      target.cl.clCreateProgramWithBinary(target.context, 1, &target.id, &size, &bytes, nullptr, &code),
      target.cl.clReleaseProgram);
  require_resources(code, "clCreateProgramWithBinary");
  return std::make_unique<OpenClProgram>(target, std::move(program), "");
}

}  // namespace gpucensus::opencl
