// A Jetson Nano's CUDA 10.2 driver whose kernels do nothing. Steps: list, context, build, launch, allocate.
//   count, capability   the number of its devices, and their compute capability
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "tests/fakes/faults.hpp"

namespace {

template <class T>
int give(T* to, T value) {
  *to = value;
  return 0;
}

int move(void* to, const void* from, size_t size) {
  std::memcpy(to, from, size);
  return 0;
}

}  // namespace

extern "C" {

int cuInit(unsigned) { return fake::reach("list"); }
int cuDriverGetVersion(int* version) { return give(version, 10020); }
int cuDeviceGet(int* id, int ordinal) { return give(id, ordinal); }
int cuDeviceGetCount(int* count) {
  return give(count, static_cast<int>(fake::fault_number("count").value_or(1)));
}
int cuDeviceTotalMem_v2(size_t* bytes, int) { return give(bytes, size_t{2} << 30); }
int cuDeviceGetName(char* name, int room, int) { return std::snprintf(name, room, "Fake Tegra") > 0 ? 0 : 1; }

int cuGetErrorName(int code, const char** name) {
  constexpr int kDriverMismatch = 803;
  return code == kDriverMismatch ? give(name, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH") : 1;
}

int cuDeviceGetAttribute(int* value, int attribute, int) {
  constexpr int kNewest = 105;
  const auto capability = static_cast<int>(fake::fault_number("capability").value_or(53));
  // Group and shared memory limits, clocks, units, "integrated", bus width and the compute capability.
  static std::map<int, int> known{{1, 1024},
                                  {2, 1024},
                                  {3, 1024},
                                  {8, 49152},
                                  {13, 921600},
                                  {16, 1},
                                  {18, 1},
                                  {36, 12750},
                                  {37, 64},
                                  {75, capability / 10},
                                  {76, capability % 10}};
  return attribute > kNewest ? 1 : give(value, known[attribute]);
}

int cuCtxCreate_v2(void**, unsigned, int) { return fake::reach("context"); }

// It loads PTX text alone, since no embedded kernel is for so old a chip. `ptx` names a folder to keep it in.
int cuModuleLoadData(void**, const void* image) {
  constexpr int kNoBinaryForGpu = 209;
  static int count = 0;
  const std::string text = static_cast<const char*>(image);
  if (!text.starts_with("//")) return kNoBinaryForGpu;
  if (const auto folder = fake::fault("ptx")) {
    std::ofstream(*folder + '/' + std::to_string(getpid()) + '-' + std::to_string(++count) + ".ptx") << text;
  }
  return fake::reach("build");
}

int cuFuncGetAttribute(int* limit, int, void*) { return give(limit, 1024); }
int cuLaunchKernel() { return fake::reach("launch"); }

int cuMemAlloc_v2(void** memory, size_t size) {
  const int code = fake::reach("allocate");
  return code != 0 ? code : give(memory, std::malloc(size));
}

int cuMemFree_v2(void* memory) {
  std::free(memory);
  return 0;
}

int cuMemHostAlloc(void** memory, size_t size, unsigned) { return cuMemAlloc_v2(memory, size); }
int cuMemHostGetDevicePointer_v2(void** view, void* memory, unsigned) { return give(view, memory); }
int cuMemFreeHost(void* memory) { return cuMemFree_v2(memory); }

int cuMemcpyHtoD_v2(void* to, const void* from, size_t size) { return move(to, from, size); }
int cuMemcpyDtoH_v2(void* to, const void* from, size_t size) { return move(to, from, size); }
int cuMemcpyDtoD_v2(void* to, const void* from, size_t size) { return move(to, from, size); }

// It serves as NVRTC too, under that name, and as 10.2 did gives PTX alone. Step: nvrtc.
int nvrtcCreateProgram() { return 0; }
int nvrtcDestroyProgram() { return 0; }
int nvrtcCompileProgram() { return fake::reach("nvrtc"); }
int nvrtcGetProgramLogSize(void*, size_t* size) { return give(size, size_t{1}); }
int nvrtcGetProgramLog() { return 0; }
int nvrtcGetPTXSize(void*, size_t* size) { return give(size, sizeof "//"); }
int nvrtcGetPTX(void*, char* text) { return move(text, "//", sizeof "//"); }
}
