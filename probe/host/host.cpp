// Reads the host's architecture and operating system.
#include "probe/host/host.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <iomanip>
#include <sstream>

namespace gpucensus {

Host detect_host() {
  Host host;
  if (utsname kernel{}; uname(&kernel) == 0) {
    host.os = kernel.sysname;
    host.arch = kernel.machine;
  }
  std::ifstream release("/etc/os-release");
  for (std::string key, value; std::getline(release, key, '=') && std::getline(release, value);) {
    if (key == "NAME") std::istringstream(value) >> std::quoted(host.os);
    if (key == "VERSION_ID") std::istringstream(value) >> std::quoted(host.os_version);
  }
  return host;
}

}  // namespace gpucensus
