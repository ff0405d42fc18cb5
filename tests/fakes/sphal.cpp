// Android's libvndksupport.so, whose vendor namespace is the folder that FAKE_SPHAL names.
#include <dlfcn.h>

#include <cstdlib>
#include <string>

extern "C" void* android_load_sphal_library(const char* name, int mode) {
  const char* folder = std::getenv("FAKE_SPHAL");
  void* library = folder == nullptr ? nullptr : dlopen((std::string(folder) + '/' + name).c_str(), mode);
  dlerror();  // the real one writes the linker's message to Android's log, so its caller gets none
  return library;
}
