// Reads free memory from the kernel, and a container's limit where there is one.
#include "probe/host/memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace gpucensus {

std::uint64_t available_host_bytes() {
  std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::ifstream meminfo("/proc/meminfo");
  for (std::string word; meminfo >> word;) {
    if (std::uint64_t kibibytes = 0; word == "MemAvailable:" && meminfo >> kibibytes)
      bytes = kibibytes * 1024;
  }
  if (std::uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    bytes = std::min(bytes, limit);
  return bytes;
}

}  // namespace gpucensus
