// Opens a shared library and tells a missing one from a broken one.
#include "probe/backends/shared_library.hpp"

#include <dlfcn.h>

#include "probe/backends/failure.hpp"

namespace gpucensus {

SymbolLookup open_library(const std::string& name) {
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) {
    return [library](const char* symbol) { return dlsym(library, symbol); };
  }
  const std::string reason = dlerror();
  // The loader names the file that it missed, which may be a dependency.
  if (reason.starts_with(name + ": cannot open shared object file: No such") ||
      reason.ends_with("\"" + name + "\" not found")) {
    throw DriverUnavailable(RuntimeStatus::absent, name + " is not installed");
  }
  throw DriverUnavailable(RuntimeStatus::unusable, reason);
}

}  // namespace gpucensus
