// Chooses the way into a library by what it exports.
#include "probe/backends/opencl/entry.hpp"

#include <CL/cl_icd.h>

#include <cstdlib>

#include "probe/backends/opencl/api.hpp"

namespace gpucensus::opencl {
namespace {

using ListPlatforms = decltype(&::clGetPlatformIDs);

// ocl-icd reads the first setting; Khronos's loader reads the second, and takes the first for a folder that
// is not there.
void restrict_loader(const std::string& library) {
  setenv("OCL_ICD_VENDORS", library.empty() ? "/dev/null/none.icd" : library.c_str(), 1);
  library.empty() ? unsetenv("OCL_ICD_FILENAMES") : setenv("OCL_ICD_FILENAMES", library.c_str(), 1);
}

cl_platform_id first_platform(ListPlatforms list) {
  cl_uint count = 0;  // some drivers set themselves up only when they are asked for the count
  const cl_int code = list(0, nullptr, &count);
  require_platform(code, count);
  cl_platform_id platform = nullptr;
  const cl_int listed = list(1, &platform, nullptr);
  require_platform(listed, platform == nullptr ? 0 : 1);
  return platform;
}

// libOpenCL is used only if it says that it is a loader. It may instead be another vendor's driver, which
// must not start in this process.
SymbolLookup through_loader(const std::string& library) {
  restrict_loader(library);
  for (const char* name : {"libOpenCL.so.1", "libOpenCL.so"}) {
    try {
      SymbolLookup loader = open_library({name});
      const Functions cl(loader);
      if (cl.clGetICDLoaderInfoOCLICD == nullptr) break;
      first_platform(cl.clGetPlatformIDs);  // it throws if the loader cannot use the driver
      return loader;
    } catch (const DriverUnavailable&) {
      continue;
    }
  }
  return nullptr;
}

// This does the loader's job: every object of an ICD starts with a pointer to the table of its entry points.
SymbolLookup through_table(ListPlatforms list) {
  cl_platform_id platform = first_platform(list);
  const cl_icd_dispatch* table = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  return [list, table](std::string_view name) -> void* {
    if (name == "clGetPlatformIDs") return reinterpret_cast<void*>(list);
#define FIND(function) \
  if (name == #function) return reinterpret_cast<void*>(table->function);
    GPUCENSUS_OPENCL_FUNCTIONS(FIND)
    GPUCENSUS_OPENCL_1_2_FUNCTIONS(FIND)
#undef FIND
    return nullptr;
  };
}

ListPlatforms icd_entry(const SymbolLookup& library) {
  ListPlatforms list = nullptr;
  decltype(&::clGetExtensionFunctionAddress) find_extension = nullptr;
  bind_symbol(library, "clGetExtensionFunctionAddress", find_extension);
  if (find_extension != nullptr) bind_symbol(find_extension, "clIcdGetPlatformIDsKHR", list);
  if (list == nullptr) bind_symbol(library, "clIcdGetPlatformIDsKHR", list);
  return list;
}

SymbolLookup through_shim(const SymbolLookup& library) {
  void (*enable)() = nullptr;
  void* (*find)(const char*) = nullptr;
  bind_required(library, "enableOpenCL", enable);
  bind_required(library, "loadOpenCLPointer", find);
  enable();
  return find;
}

}  // namespace

Entry enter(const Driver& driver, const LibraryPlace& place) {
  if (driver.hides_registered) restrict_loader({});
  // The library is always opened here first, because a loader does not say why it cannot open one.
  const SymbolLookup library = open_library(place);
  if (library("loadOpenCLPointer") != nullptr) return {through_shim(library), false};

  const bool registered = driver.origin == Origin::registered;
  const bool exports_api =
      library("clGetPlatformIDs") != nullptr && library("clEnqueueNDRangeKernel") != nullptr;
  if (registered || !exports_api) {
    if (const ListPlatforms list = icd_entry(library)) {
      const SymbolLookup loader = place.linker == Linker::ordinary ? through_loader(place.name) : nullptr;
      return {loader ? loader : through_table(list), registered};
    }
  }
  if (driver.origin == Origin::guessed && library("clGetPlatformIDs") == nullptr) {
    throw DriverUnavailable({LoadCause::no_api, "it exports no OpenCL"});
  }
  return {library, Functions(library).clGetICDLoaderInfoOCLICD != nullptr};
}

void require_platform(cl_int code, cl_uint count) {
  constexpr cl_int kNoPlatforms = -1001;
  if (code != CL_SUCCESS && code != kNoPlatforms) {
    throw DriverUnavailable({LoadCause::call_failed, "clGetPlatformIDs gave " + error_name(code)});
  }
  if (code != CL_SUCCESS || count == 0)
    throw DriverUnavailable({LoadCause::no_device, "it offers no platform"});
}

}  // namespace gpucensus::opencl
