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
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return nullptr;
  cl_platform_id platform = nullptr;
  list(1, &platform, nullptr);
  return platform;
}

// Only a loader that names itself will do: libOpenCL may be another vendor's driver, which has to stay out of
// this process.
SymbolLookup through_loader(const std::string& library) {
  restrict_loader(library);
  for (const char* name : {"libOpenCL.so.1", "libOpenCL.so"}) {
    try {
      SymbolLookup loader = open_library({name});
      const Functions cl(loader);
      if (cl.clGetICDLoaderInfoOCLICD == nullptr || first_platform(cl.clGetPlatformIDs) == nullptr) break;
      return loader;
    } catch (const DriverUnavailable&) {
      continue;
    }
  }
  return nullptr;
}

// What a loader would do: every object of an ICD starts with a pointer to the table of its entry points.
SymbolLookup through_table(ListPlatforms list) {
  cl_platform_id platform = first_platform(list);
  if (platform == nullptr) throw DriverUnavailable(RuntimeStatus::absent, "it offers no platform");
  const cl_icd_dispatch* table = *reinterpret_cast<const cl_icd_dispatch* const*>(platform);
  return [list, table](std::string_view name) -> void* {
    if (name == "clGetPlatformIDs") return reinterpret_cast<void*>(list);
#define FIND(function) \
  if (name == #function) return reinterpret_cast<void*>(table->function);
    GPUCENSUS_OPENCL_FUNCTIONS(FIND)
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
  // Opened here first in any case, since a loader keeps quiet about a library that it cannot open.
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
  return {library, Functions(library).clGetICDLoaderInfoOCLICD != nullptr};
}

}  // namespace gpucensus::opencl
