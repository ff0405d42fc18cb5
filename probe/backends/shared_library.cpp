// Opens a shared library, and turns the linker's complaint into a cause.
#include "probe/backends/shared_library.hpp"

#include <dlfcn.h>

#include "probe/host/root.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr int kMode = RTLD_NOW | RTLD_LOCAL;

const LoadFailure kNotInstalled{LoadCause::not_installed, "not installed"};

// The file that the linker could not find, which may be a dependency. Empty for any other complaint.
std::string_view missing_file(std::string_view message) {
  constexpr std::pair<std::string_view, std::string_view> kAroundName[] = {
      {"", ": cannot open shared object file: No such"},  // glibc
      {"shared library ", ": No such"},                   // musl
      {"library \"", "\" not found"}};                    // Bionic
  for (const auto& [before, after] : kAroundName) {
    const std::size_t end = message.find(after);
    const std::size_t start = before.empty() ? 0 : message.rfind(before, end);
    if (end != message.npos && start != message.npos)
      return message.substr(0, end).substr(start + before.size());
  }
  return {};
}

void* open_in_sphal(const LibraryPlace& place) {
  void* const support = dlopen("libvndksupport.so", kMode);
  void* const symbol = support == nullptr ? nullptr : dlsym(support, "android_load_sphal_library");
  if (symbol == nullptr) throw DriverUnavailable(kNotInstalled);  // there is no such namespace to look in
  dlerror();                                                      // clears any earlier message
  return reinterpret_cast<void* (*)(const char*, int)>(symbol)(place.name.c_str(), kMode);
}

}  // namespace

LoadFailure read_linker_error(const std::string& library, const std::string& message) {
  constexpr std::pair<std::string_view, LoadCause> kWordings[] = {
      {"wrong ELF class", LoadCause::wrong_word_size},
      {"-bit instead of", LoadCause::wrong_word_size},
      {"GLIBC", LoadCause::system_too_old},
      {"Permission denied", LoadCause::unreadable},
      {"undefined symbol", LoadCause::undefined_symbol},
      {"cannot locate symbol", LoadCause::undefined_symbol},
      {"symbol not found", LoadCause::undefined_symbol},
      {"not accessible for the namespace", LoadCause::namespace_refused}};
  if (const std::string_view missing = missing_file(message); !missing.empty()) {
    if (file_name(missing) == file_name(library)) return kNotInstalled;
    return {LoadCause::missing_dependency, message, std::string(missing)};
  }
  for (const auto& [words, cause] : kWordings) {
    if (contains(message, words)) return {cause, message};
  }
  return {LoadCause::linker_refused, message};
}

SymbolLookup open_library(const LibraryPlace& place) {
  void* library = place.linker == Linker::sphal ? open_in_sphal(place) : dlopen(place.name.c_str(), kMode);
  if (library != nullptr) return [library](const char* symbol) { return dlsym(library, symbol); };
  if (const char* message = dlerror()) throw DriverUnavailable(read_linker_error(place.name, message));
  // Android's sphal call takes the linker's message for its own log.
  if (!place.is_vendor_file) throw DriverUnavailable(kNotInstalled);
  throw DriverUnavailable({LoadCause::namespace_refused, "it does not load in the vendor's namespace"});
}

}  // namespace gpucensus
