// Times a kernel of kernels.h as a program with no gpucensus would, and prints its milliseconds.
// Usage: plain_host opencl|cuda KERNEL ITEMS, in the folder that holds kernels.cl and kernels.ptx.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cuda.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int kLaunches = 100;
constexpr std::size_t kGroup = 256;

void require(int code) {
  if (code != 0) throw std::runtime_error("the driver gave " + std::to_string(code));
}

// Each batch is timed from its first launch's start to its last one's end. The first batches warm the device
// up.
double median_of_batches(const std::function<double()>& time_batch) {
  std::vector<double> times(41);
  for (int pass = 0; pass < 2; ++pass) std::generate(times.begin(), times.end(), time_batch);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / kLaunches;
}

double time_cuda(const char* name, std::size_t items) {
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CUdeviceptr buffers[2]{};
  CUevent events[2]{};
  require(cuInit(0));
  require(cuDevicePrimaryCtxRetain(&context, 0));
  require(cuCtxSetCurrent(context));
  require(cuModuleLoad(&module, "kernels.ptx"));
  require(cuModuleGetFunction(&kernel, module, name));
  for (CUdeviceptr& buffer : buffers) {
    require(cuMemAlloc(&buffer, items * sizeof(float)));
    require(cuMemsetD32(buffer, 0, items));
  }
  for (CUevent& event : events) require(cuEventCreate(&event, 0));
  void* arguments[] = {&buffers[0], &buffers[1]};
  return median_of_batches([&] {
    require(cuEventRecord(events[0], nullptr));
    for (int i = 0; i < kLaunches; ++i)
      require(cuLaunchKernel(kernel, items / kGroup, 1, 1, kGroup, 1, 1, 0, nullptr, arguments, nullptr));
    require(cuEventRecord(events[1], nullptr));
    require(cuEventSynchronize(events[1]));
    float milliseconds = 0;
    require(cuEventElapsedTime(&milliseconds, events[0], events[1]));
    return milliseconds;
  });
}

double time_opencl(const char* name, std::size_t items) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  require(clGetPlatformIDs(1, &platform, nullptr));
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
  const char* source = "#include \"kernels.cl\"";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  require(clBuildProgram(program, 1, &device, "-I .", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, name, nullptr);
  std::vector<float> zeros(items);
  for (cl_uint index = 0; index < 2; ++index) {
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof(float), zeros.data(), nullptr);
    require(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer));
  }
  return median_of_batches([&] {
    cl_event events[2]{};
    for (int i = 0; i < kLaunches; ++i) {
      cl_event* event = i == 0 ? &events[0] : i == kLaunches - 1 ? &events[1] : nullptr;
      require(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &kGroup, 0, nullptr, event));
    }
    require(clFinish(queue));
    cl_ulong start = 0;
    cl_ulong end = 0;
    require(clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
    require(clGetEventProfilingInfo(events[1], CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
    return static_cast<double>(end - start) / 1e6;
  });
}

}  // namespace

int main(int count, char** words) {
  if (count != 4) return 2;
  const auto time_kernel = std::string(words[1]) == "cuda" ? time_cuda : time_opencl;
  std::printf("%g\n", time_kernel(words[2], std::stoul(words[3])));
}
