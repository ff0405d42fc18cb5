// The CUDA driver entry points that the probe calls, declared here so that it builds without the Toolkit.
// All but one are in CUDA 6.5 and later. A test holds these declarations against cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "probe/backends/shared_library.hpp"

namespace gpucensus::cuda {

using Code = int;
using Handle = void*;  // a context, module, function, stream, event or array
using Address = std::uintptr_t;
using TextureObject = unsigned long long;  // or a surface object

inline constexpr Code kInvalidValue = 1;
inline constexpr Code kOutOfMemory = 2;
inline constexpr Code kStubLibrary = 34;
inline constexpr Code kDeviceBusy = 46;  // as when another program holds it in exclusive mode
inline constexpr Code kNoDevice = 100;
inline constexpr Code kNotFound = 500;
inline constexpr Code kLaunchOutOfResources = 701;
inline constexpr int kMaxThreadsPerBlock = 0;
inline constexpr int kMaxDynamicSharedBytes = 8;
inline constexpr unsigned kContextMapsHost = 8;
inline constexpr unsigned kHostAllocDeviceMap = 2;
inline constexpr int kFormatUint8 = 1;
inline constexpr int kFormatUint32 = 3;
inline constexpr int kFormatHalf = 16;
inline constexpr int kFormatFloat = 32;
inline constexpr unsigned kArrayIsSurface = 2;
inline constexpr int kMemoryHost = 1;
inline constexpr int kMemoryDevice = 2;
inline constexpr int kMemoryArray = 3;
inline constexpr unsigned kReadAsInteger = 1;
inline constexpr int kAddressClamp = 1;
inline constexpr int kAddressBorder = 3;
inline constexpr int kFilterLinear = 1;

struct ArrayDescriptor {
  std::size_t width;
  std::size_t height;
  std::size_t depth;  // 0 in two dimensions
  int format;
  unsigned channels;
  unsigned flags;
};

struct Copy2D {
  struct Side {
    std::size_t x_bytes;
    std::size_t y;
    int memory_type;
    void* host;
    Address device;
    Handle array;
    std::size_t pitch;
  };
  Side from;
  Side to;
  std::size_t width_bytes;
  std::size_t height;
};

struct ResourceDescriptor {
  int type;  // 0 is an array
  union {
    Handle array;
    int reserved[32];
  };
  unsigned flags;
};

struct TextureDescriptor {
  int address_modes[3];
  int filter_mode;
  unsigned flags;
  int rest[21];
};

// F(name, the suffix of the symbol that the driver exports, parameters)
#define GPUCENSUS_CUDA_FUNCTIONS(F)                                                                          \
  F(cuInit, , (unsigned))                                                                                    \
  F(cuGetErrorName, , (Code, const char**))                                                                  \
  F(cuDriverGetVersion, , (int*))                                                                            \
  F(cuDeviceGetCount, , (int*))                                                                              \
  F(cuDeviceGet, , (int*, int))                                                                              \
  F(cuDeviceGetName, , (char*, int, int))                                                                    \
  F(cuDeviceTotalMem, _v2, (std::size_t*, int))                                                              \
  F(cuDeviceGetAttribute, , (int*, int, int))                                                                \
  F(cuCtxCreate, _v2, (Handle*, unsigned, int))                                                              \
  F(cuCtxDestroy, _v2, (Handle))                                                                             \
  F(cuStreamSynchronize, , (Handle))                                                                         \
  F(cuModuleLoadData, , (Handle*, const void*))                                                              \
  F(cuModuleUnload, , (Handle))                                                                              \
  F(cuModuleGetFunction, , (Handle*, Handle, const char*))                                                   \
  F(cuFuncGetAttribute, , (int*, int, Handle))                                                               \
  F(cuMemAlloc, _v2, (Address*, std::size_t))                                                                \
  F(cuMemFree, _v2, (Address))                                                                               \
  F(cuMemHostAlloc, , (void**, std::size_t, unsigned))                                                       \
  F(cuMemHostGetDevicePointer, _v2, (Address*, void*, unsigned))                                             \
  F(cuMemFreeHost, , (void*))                                                                                \
  F(cuMemcpyHtoD, _v2, (Address, const void*, std::size_t))                                                  \
  F(cuMemcpyDtoH, _v2, (void*, Address, std::size_t))                                                        \
  F(cuMemcpyDtoD, _v2, (Address, Address, std::size_t))                                                      \
  F(cuMemcpy2D, _v2, (const Copy2D*))                                                                        \
  F(cuArray3DCreate, _v2, (Handle*, const ArrayDescriptor*))                                                 \
  F(cuArrayDestroy, , (Handle))                                                                              \
  F(cuTexObjectCreate, , (TextureObject*, const ResourceDescriptor*, const TextureDescriptor*, const void*)) \
  F(cuTexObjectDestroy, , (TextureObject))                                                                   \
  F(cuSurfObjectCreate, , (TextureObject*, const ResourceDescriptor*))                                       \
  F(cuSurfObjectDestroy, , (TextureObject))                                                                  \
  F(cuLaunchKernel, ,                                                                                        \
    (Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**, void**))  \
  F(cuEventCreate, , (Handle*, unsigned))                                                                    \
  F(cuEventDestroy, _v2, (Handle))                                                                           \
  F(cuEventRecord, , (Handle, Handle))                                                                       \
  F(cuEventElapsedTime, , (float*, Handle, Handle))

struct Functions {
  // Throws DriverUnavailable if one of them is missing.
  explicit Functions(const SymbolLookup& lookup);

  std::string error_name(Code code) const;

  // Throws OutOfMemory or Failure unless the call succeeded.
  void require(Code code, const char* call) const;

#define DECLARE(name, suffix, parameters) \
  Code(*name) parameters = nullptr;  // NOLINT(bugprone-macro-parentheses)
  GPUCENSUS_CUDA_FUNCTIONS(DECLARE)
#undef DECLARE

  Code (*cuFuncSetAttribute)(Handle, int, int) = nullptr;  // null before CUDA 9
};

// Releases a handle of the driver's when it goes out of scope.
template <class T>
class Owned {
 public:
  explicit Owned(Code (*release)(T)) : release_(release) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (value_ != T{}) release_(value_);
  }
  T get() const { return value_; }
  T* receive() { return &value_; }

 private:
  T value_{};
  Code (*release_)(T);
};

}  // namespace gpucensus::cuda
