// Opens a shared library and tells a missing one from a broken one.
#include "probe/backends/shared_library.hpp"

#include <dlfcn.h>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr int kMode = RTLD_NOW | RTLD_LOCAL;

// The call logs its reason and gives none, so a failure counts as no such library.
void* open_in_sphal(const std::string& name) {
  void* (*load)(const char*, int) = nullptr;
  bind_required(open_library({"libvndksupport.so"}), "android_load_sphal_library", load);
  return load(name.c_str(), kMode);
}

void* open_ordinarily(const std::string& name) {
  void* library = dlopen(name.c_str(), kMode);
  if (library != nullptr) return library;
  // The linker names the file that it missed, which may be a dependency. These are glibc's, musl's and
  // Android's words.
  const std::string reason = dlerror();
  if (reason.starts_with(name + ": cannot open shared object file: No such") ||
      contains(reason, "library " + name + ": No such") || reason.ends_with('"' + name + "\" not found")) {
    return nullptr;
  }
  throw DriverUnavailable(RuntimeStatus::unusable, reason);
}

}  // namespace

SymbolLookup open_library(const LibraryPlace& place) {
  void* library = nullptr;
  try {
    library = place.linker == Linker::sphal ? open_in_sphal(place.name) : open_ordinarily(place.name);
  } catch (const DriverUnavailable&) {
    if (place.linker == Linker::ordinary) throw;
  }
  if (library == nullptr) throw DriverUnavailable(RuntimeStatus::absent, kNotInstalled);
  return [library](const char* symbol) { return dlsym(library, symbol); };
}

}  // namespace gpucensus
