// Libraries opened at run time. They stay loaded: few drivers survive being unloaded.
#pragma once

#include <functional>
#include <string>

#include "probe/backends/failure.hpp"

namespace gpucensus {

// Finds an entry point by name, or gives null.
using SymbolLookup = std::function<void*(const char*)>;

// `sphal` is the namespace in which Android loads a vendor's libraries and their dependencies.
enum class Linker { ordinary, sphal };

struct LibraryPlace {
  std::string name;  // or path
  Linker linker = Linker::ordinary;
  bool operator==(const LibraryPlace&) const = default;
};

// There is no such library, as opposed to one that is there and yields no device.
inline constexpr const char* kNotInstalled = "not installed";

// Throws DriverUnavailable: `absent` if there is no such library, `unusable` if it is there but does not
// load.
SymbolLookup open_library(const LibraryPlace& place);

template <class Function>
void bind_symbol(const SymbolLookup& lookup, const char* name, Function& function) {
  function = reinterpret_cast<Function>(lookup(name));
}

template <class Function>
void bind_required(const SymbolLookup& lookup, const char* name, Function& function) {
  bind_symbol(lookup, name, function);
  if (function == nullptr) {
    throw DriverUnavailable(RuntimeStatus::unusable, std::string("the library has no ") + name);
  }
}

}  // namespace gpucensus
