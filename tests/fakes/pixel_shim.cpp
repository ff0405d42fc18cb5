// A Pixel's libOpenCL-pixel.so, in front of the library that FAKE_BEHIND_SHIM names.
#include <dlfcn.h>

#include <cstdlib>

namespace {
void* hidden_driver = nullptr;
}

extern "C" void enableOpenCL() { hidden_driver = dlopen(std::getenv("FAKE_BEHIND_SHIM"), RTLD_NOW); }

extern "C" void* loadOpenCLPointer(const char* name) {
  return hidden_driver == nullptr ? nullptr : dlsym(hidden_driver, name);
}
