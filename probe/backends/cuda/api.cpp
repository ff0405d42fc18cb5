// Binds the CUDA entry points, and turns error codes into failures.
#include "probe/backends/cuda/api.hpp"

#include "probe/backends/failure.hpp"

namespace gpucensus::cuda {

Functions::Functions(const SymbolLookup& lookup) {
#define BIND(name, suffix, parameters) bind_required(lookup, #name #suffix, name);
  GPUCENSUS_CUDA_FUNCTIONS(BIND)
#undef BIND
  bind_symbol(lookup, "cuFuncSetAttribute", cuFuncSetAttribute);
}

std::string Functions::error_name(Code code) const {
  const char* name = nullptr;
  return cuGetErrorName(code, &name) == 0 && name != nullptr ? name : "error " + std::to_string(code);
}

void Functions::require(Code code, const char* call) const {
  if (code == 0) return;
  const std::string detail = std::string(call) + " gave " + error_name(code);
  if (code == kOutOfMemory) throw OutOfMemory(detail);
  throw Failure(code == kDeviceBusy ? Status::skipped : Status::error, detail);
}

}  // namespace gpucensus::cuda
