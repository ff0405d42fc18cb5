// The two functions by which an OpenCL loader starts the layer of `gpucensus capture`.
#include <CL/cl_layer.h>

#include <cstring>

#include "probe/layer/watched.hpp"

using namespace gpucensus;

cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* value, std::size_t* needed) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && room < sizeof version)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (needed != nullptr) *needed = sizeof version;
  return CL_SUCCESS;
}

// After an error, the loader goes on without the layer.
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target, cl_uint* own_count,
                   const cl_icd_dispatch** own_table) {
  static cl_icd_dispatch table;
  const char* spool = std::getenv(kSpoolVariable);
  if (spool == nullptr || layer::watched != nullptr) return CL_INVALID_OPERATION;
  try {
    layer::watched = new layer::Watched{layer::Spool(spool)};
  } catch (const std::exception&) {
    return CL_INVALID_OPERATION;
  }
  *own_count = std::min<cl_uint>(count, sizeof table / sizeof(void*));
  std::memcpy(&layer::next, target, *own_count * sizeof(void*));
  table = layer::next;
  layer::watch_programs(table);
  layer::watch_kernels(table);
  layer::watch_launches(table);
  *own_table = &table;
  return CL_SUCCESS;
}
