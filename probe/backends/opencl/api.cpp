// Binds the OpenCL entry points, and turns error codes into failures.
#include "probe/backends/opencl/api.hpp"

#include "probe/backends/failure.hpp"

namespace gpucensus::opencl {

Functions::Functions(const SymbolLookup& lookup) {
#define BIND(name) bind_required(lookup, #name, name);
  GPUCENSUS_OPENCL_FUNCTIONS(BIND)
#undef BIND
#define BIND(name) bind_symbol(lookup, #name, name);
  GPUCENSUS_OPENCL_1_2_FUNCTIONS(BIND)
#undef BIND

  decltype(&::clGetExtensionFunctionAddress) find_extension = nullptr;
  bind_symbol(lookup, "clGetExtensionFunctionAddress", find_extension);
  if (find_extension != nullptr)
    bind_symbol(find_extension, "clGetICDLoaderInfoOCLICD", clGetICDLoaderInfoOCLICD);
}

std::string error_name(cl_int code) {
#define NAME(error) \
  {                 \
    error, #error   \
  }                 \
  ,
  // clang-format off
  constexpr std::pair<cl_int, const char*> kNames[] = {
    NAME(CL_DEVICE_NOT_FOUND) NAME(CL_DEVICE_NOT_AVAILABLE) NAME(CL_COMPILER_NOT_AVAILABLE)
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE) NAME(CL_OUT_OF_RESOURCES) NAME(CL_OUT_OF_HOST_MEMORY)
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED) NAME(CL_BUILD_PROGRAM_FAILURE) NAME(CL_MAP_FAILURE)
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) NAME(CL_INVALID_VALUE) NAME(CL_INVALID_PLATFORM)
    NAME(CL_INVALID_DEVICE) NAME(CL_INVALID_CONTEXT) NAME(CL_INVALID_COMMAND_QUEUE) NAME(CL_INVALID_MEM_OBJECT)
    NAME(CL_INVALID_IMAGE_SIZE) NAME(CL_INVALID_BUILD_OPTIONS) NAME(CL_INVALID_PROGRAM_EXECUTABLE)
    NAME(CL_INVALID_KERNEL) NAME(CL_INVALID_ARG_VALUE) NAME(CL_INVALID_ARG_SIZE) NAME(CL_INVALID_KERNEL_ARGS)
    NAME(CL_INVALID_WORK_GROUP_SIZE) NAME(CL_INVALID_WORK_ITEM_SIZE) NAME(CL_INVALID_GLOBAL_WORK_SIZE)
    NAME(CL_INVALID_OPERATION) NAME(CL_INVALID_BUFFER_SIZE) NAME(CL_INVALID_BINARY) NAME(CL_INVALID_PROGRAM)
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) NAME(CL_INVALID_SAMPLER) NAME(CL_INVALID_GLOBAL_OFFSET)};
  // clang-format on
#undef NAME
  for (const auto& [known, name] : kNames) {
    if (known == code) return name;
  }
  return "error " + std::to_string(code);
}

void require(cl_int code, const char* call) {
  if (code == CL_SUCCESS) return;
  const std::string detail = std::string(call) + " gave " + error_name(code);
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
      code == CL_INVALID_BUFFER_SIZE) {
    throw OutOfMemory(detail);
  }
  // Another program may hold the device, which says nothing against it.
  throw Failure(code == CL_DEVICE_NOT_AVAILABLE ? Status::skipped : Status::error, detail);
}

void require_resources(cl_int code, const char* call) {
  if (code == CL_OUT_OF_RESOURCES) throw OutOfMemory(std::string(call) + " gave " + error_name(code));
  require(code, call);
}

}  // namespace gpucensus::opencl
