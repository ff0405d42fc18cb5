// Remembers the arguments that each kernel is given.
#include "probe/layer/watched.hpp"

namespace gpucensus::layer {
namespace {

cl_kernel create_kernel(cl_program program, const char* name, cl_int* code) {
  cl_kernel kernel = next.clCreateKernel(program, name, code);
  watched->arguments.put(kernel, {});
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint own_count = 0;
  if (count == nullptr) count = &own_count;
  const cl_int code = next.clCreateKernelsInProgram(program, room, kernels, count);
  for (cl_uint i = 0; code == CL_SUCCESS && kernels != nullptr && i < *count; ++i)
    watched->arguments.put(kernels[i], {});
  return code;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* code) {
  cl_kernel kernel = next.clCloneKernel(original, code);
  watched->arguments.put(kernel, watched->arguments.get(original));
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  const cl_int code = next.clSetKernelArg(kernel, index, size, value);
  if (code != CL_SUCCESS) return code;
  const auto* bytes = static_cast<const unsigned char*>(value);
  watched->arguments.change(kernel, [&](KernelArguments& arguments) {
    arguments.set[index] = {size, {bytes, bytes == nullptr ? bytes : bytes + size}};
  });
  return code;
}

cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int code = next.clSetKernelArgSVMPointer(kernel, index, pointer);
  if (code != CL_SUCCESS) return code;
  watched->arguments.change(kernel,
                            [&](KernelArguments& arguments) { arguments.set[index] = {.is_svm = true}; });
  return code;
}

// All that it can say is that the kernel reaches shared memory through pointers in its data.
cl_int set_execution_info(cl_kernel kernel, cl_kernel_exec_info name, std::size_t size, const void* value) {
  const cl_int code = next.clSetKernelExecInfo(kernel, name, size, value);
  if (code != CL_SUCCESS) return code;
  watched->arguments.change(kernel, [](KernelArguments& arguments) { arguments.uses_svm = true; });
  return code;
}

}  // namespace

void watch_kernels(cl_icd_dispatch& table) {
  table.clCreateKernel = create_kernel;
  table.clCreateKernelsInProgram = create_kernels;
  table.clCloneKernel = clone_kernel;
  table.clSetKernelArg = set_argument;
  table.clSetKernelArgSVMPointer = set_svm_argument;
  table.clSetKernelExecInfo = set_execution_info;
}

}  // namespace gpucensus::layer
