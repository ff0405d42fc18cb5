// Libraries opened at run time. They stay loaded: few drivers survive being unloaded.
#pragma once

#include <functional>
#include <string>

#include "probe/backends/load_failure.hpp"

namespace gpucensus {

// Finds an entry point by name, or gives null.
using SymbolLookup = std::function<void*(const char*)>;

// `sphal` is the namespace in which Android loads a vendor's libraries and their dependencies.
enum class Linker { ordinary, sphal };

struct LibraryPlace {
  std::string name;  // or path
  Linker linker = Linker::ordinary;
  bool is_vendor_file = false;  // the vendor's folders hold a file of this name
  bool operator==(const LibraryPlace&) const = default;
};

// Reads what `dlerror` said of a library, in the words of glibc, musl or Android's Bionic.
LoadFailure read_linker_error(const std::string& library, const std::string& message);

// Throws DriverUnavailable.
SymbolLookup open_library(const LibraryPlace& place);

template <class Function>
void bind_symbol(const SymbolLookup& lookup, const char* name, Function& function) {
  function = reinterpret_cast<Function>(lookup(name));
}

template <class Function>
void bind_required(const SymbolLookup& lookup, const char* name, Function& function) {
  bind_symbol(lookup, name, function);
  if (function == nullptr) {
    throw DriverUnavailable({LoadCause::missing_call, std::string("the library has no ") + name});
  }
}

}  // namespace gpucensus
