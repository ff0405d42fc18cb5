// The fake OpenCL library's faults in listing and describing PoCL's devices. Steps: list, context.
//   icd              it can be registered with the ICD loader, after which only `list` applies
//   alone            it aborts if another such driver is in the process
//   banner, locale   it prints this to standard output, and sets this locale
//   pocl_devices     PoCL's own setting: `basic` is another device, and `basic basic` two that are alike
//   devices=none     its platform is empty, and leaves the count unwritten
//   devices=NUMBER   listing its devices fails with this error code
//   platform         the name of its platform
//   text:CODE, u32:CODE, u64:CODE, fails:CODE   the answer to a device query
//   embedded         it knows only the queries of OpenCL 1.1
//   no_profiling     it refuses a queue that times its commands
#include <dlfcn.h>

#include <clocale>
#include <cstdlib>
#include <cstring>

#include "tests/fakes/faults.hpp"
#include "tests/fakes/pocl.hpp"

using fake::fault;
using fake::fault_number;
using fake::pocl;

cl_int fake::answer(const void* bytes, size_t count, size_t room, void* to, size_t* needed) {
  if (needed != nullptr) *needed = count;
  if (to != nullptr && room < count) return CL_INVALID_VALUE;
  if (to != nullptr) std::memcpy(to, bytes, count);
  return CL_SUCCESS;
}

namespace {

decltype(&clGetPlatformIDs) start_pocl() {
  if (fault("alone") && std::getenv("FAKE_DRIVER_LOADED") != nullptr) std::abort();
  setenv("FAKE_DRIVER_LOADED", "1", 1);
  if (const auto devices = fault("pocl_devices")) setenv("POCL_DEVICES", devices->c_str(), 1);
  if (const auto banner = fault("banner")) {
    std::puts(banner->c_str());
    std::fflush(stdout);
  }
  if (const auto locale = fault("locale"); locale && std::setlocale(LC_NUMERIC, locale->c_str()) == nullptr) {
    std::abort();
  }
  const auto find = reinterpret_cast<decltype(&clGetExtensionFunctionAddress)>(
      dlsym(dlopen("libpocl.so.2", RTLD_NOW), "clGetExtensionFunctionAddress"));
  return reinterpret_cast<decltype(&clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR"));
}

const cl_icd_dispatch* table = nullptr;

}  // namespace

const cl_icd_dispatch& fake::pocl() { return *table; }

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (const cl_int code = fake::reach("list")) return code;
  static const auto list = start_pocl();
  // Every object of an ICD starts with a pointer to the table of its entry points.
  cl_platform_id first = nullptr;
  list(1, &first, nullptr);
  table = *reinterpret_cast<const cl_icd_dispatch* const*>(first);
  return list(room, platforms, count);
}

void* clGetExtensionFunctionAddress(const char* name) {
  const bool offers = fault("icd") && std::string(name) == "clIcdGetPlatformIDsKHR";
  return offers ? reinterpret_cast<void*>(&clGetPlatformIDs) : nullptr;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t room, void* to,
                         size_t* needed) {
  if (query == CL_PLATFORM_EXTENSIONS && !fault("icd")) return fake::answer("", 1, room, to, needed);
  if (const auto name = fault("platform"); name && query == CL_PLATFORM_NAME)
    return fake::answer(name->c_str(), name->size() + 1, room, to, needed);
  return pocl().clGetPlatformInfo(platform, query, room, to, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* ids,
                      cl_uint* count) {
  if (fault("devices")) return static_cast<cl_int>(fault_number("devices").value_or(CL_SUCCESS));
  return pocl().clGetDeviceIDs(platform, type, room, ids, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t room, void* to, size_t* needed) {
  const std::string code = std::to_string(query);
  if (fault("fails:" + code) || (fault("embedded") && query > CL_DEVICE_OPENCL_C_VERSION))
    return CL_INVALID_VALUE;
  if (const auto text = fault("text:" + code))
    return fake::answer(text->c_str(), text->size() + 1, room, to, needed);
  for (const size_t bits : {32, 64}) {
    if (const auto number = fault_number('u' + std::to_string(bits) + ':' + code)) {
      const auto value = static_cast<cl_ulong>(*number);
      return fake::answer(&value, bits / 8, room, to, needed);
    }
  }
  return pocl().clGetDeviceInfo(device, query, room, to, needed);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties wishes, cl_int* code) {
  *code = fault("no_profiling") && wishes != 0 ? CL_INVALID_QUEUE_PROPERTIES : fake::reach("context");
  return *code != CL_SUCCESS ? nullptr : pocl().clCreateCommandQueue(context, device, wishes, code);
}
