// Holds the probe's own declarations of the CUDA driver API against the Toolkit's cuda.h.
#include <doctest/doctest.h>

#if __has_include(<cuda.h>)
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "probe/backends/cuda/api.hpp"

// Makes the header declare each version of a function under the name of its symbol.
#define __CUDA_API_VERSION_INTERNAL  // NOLINT(bugprone-reserved-identifier)
#include <cuda.h>

namespace gpucensus::cuda {
namespace {

// How a value is passed: its size, whether it is floating, and the size of a number or struct that it points
// to.
template <class T>
std::string passing() {
  using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
  std::string text = std::to_string(sizeof(T)) + (std::is_floating_point_v<T> ? "f" : "");
  if constexpr (std::is_pointer_v<T> && (std::is_scalar_v<Target>))
    text += "*" + std::to_string(sizeof(Target));
  return text;
}

template <class Result, class... Parameters>
std::string signature(Result (*)(Parameters...)) {
  return (passing<Result>() + ... + (' ' + passing<Parameters>()));
}

TEST_SUITE_BEGIN("cuda.h" * doctest::skip());

TEST_CASE("entry points take what cuda.h says") {
#define COMPARE(name, suffix, parameters) \
  CHECK_MESSAGE(signature(decltype(Functions::name){}) == signature(decltype(&::name##suffix){}), #name);
  GPUCENSUS_CUDA_FUNCTIONS(COMPARE)
  COMPARE(cuFuncSetAttribute, , )
}

TEST_CASE("structs and constants are those of cuda.h") {
  CHECK(sizeof(ArrayDescriptor) == sizeof(CUDA_ARRAY3D_DESCRIPTOR));
  CHECK(offsetof(ArrayDescriptor, channels) == offsetof(CUDA_ARRAY3D_DESCRIPTOR, NumChannels));
  CHECK(sizeof(Copy2D) == sizeof(CUDA_MEMCPY2D));
  CHECK(offsetof(Copy2D, from.device) == offsetof(CUDA_MEMCPY2D, srcDevice));
  CHECK(offsetof(Copy2D, to.array) == offsetof(CUDA_MEMCPY2D, dstArray));
  CHECK(sizeof(ResourceDescriptor) == sizeof(CUDA_RESOURCE_DESC));
  CHECK(offsetof(ResourceDescriptor, array) == offsetof(CUDA_RESOURCE_DESC, res.array.hArray));
  CHECK(sizeof(TextureDescriptor) == sizeof(CUDA_TEXTURE_DESC));
  CHECK(offsetof(TextureDescriptor, flags) == offsetof(CUDA_TEXTURE_DESC, flags));
  CHECK(std::vector<long>{kOutOfMemory,
                          kStubLibrary,
                          kNoDevice,
                          kNotFound,
                          kMaxThreadsPerBlock,
                          kContextMapsHost,
                          kHostAllocDeviceMap,
                          kFormatUint32,
                          kMemoryDevice,
                          kMemoryArray,
                          kReadAsInteger,
                          kDeviceBusy,
                          kFormatUint8,
                          kFormatHalf,
                          kFormatFloat,
                          kArrayIsSurface,
                          kMemoryHost,
                          kAddressClamp,
                          kAddressBorder,
                          kFilterLinear,
                          kInvalidValue,
                          kLaunchOutOfResources,
                          kMaxDynamicSharedBytes} ==
        std::vector<long>{CUDA_ERROR_OUT_OF_MEMORY,
                          CUDA_ERROR_STUB_LIBRARY,
                          CUDA_ERROR_NO_DEVICE,
                          CUDA_ERROR_NOT_FOUND,
                          CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                          CU_CTX_MAP_HOST,
                          CU_MEMHOSTALLOC_DEVICEMAP,
                          CU_AD_FORMAT_UNSIGNED_INT32,
                          CU_MEMORYTYPE_DEVICE,
                          CU_MEMORYTYPE_ARRAY,
                          CU_TRSF_READ_AS_INTEGER,
                          CUDA_ERROR_DEVICE_UNAVAILABLE,
                          CU_AD_FORMAT_UNSIGNED_INT8,
                          CU_AD_FORMAT_HALF,
                          CU_AD_FORMAT_FLOAT,
                          CUDA_ARRAY3D_SURFACE_LDST,
                          CU_MEMORYTYPE_HOST,
                          CU_TR_ADDRESS_MODE_CLAMP,
                          CU_TR_ADDRESS_MODE_BORDER,
                          CU_TR_FILTER_MODE_LINEAR,
                          CUDA_ERROR_INVALID_VALUE,
                          CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                          CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES});
}

#if CUDA_VERSION / 1000 == 13
TEST_CASE("the table of attributes has all of CUDA 13.0's but the PCI address") {
  constexpr int kInCuda13 = 148;
  std::set<int> listed{CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID,
                       CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID};
#define ATTRIBUTE(name, number)                          \
  static_assert(CU_DEVICE_ATTRIBUTE_##name == (number)); \
  listed.insert(number);
#include "schema/cuda_attributes.def"
  CHECK(listed.size() == kInCuda13 - 1);
}
#endif

TEST_SUITE_END();

}  // namespace
}  // namespace gpucensus::cuda
#else
TEST_CASE("skipped" * doctest::test_suite("cuda.h") * doctest::skip()) { FAIL("no cuda.h on this machine"); }
#endif
