// Reads free memory from the kernel, and the limits of a container and of this process.
#include "probe/host/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

namespace gpucensus {
namespace {

// From a file with lines such as "MemAvailable: 1024 kB".
std::optional<std::uint64_t> bytes_in(const char* file, std::string_view key) {
  std::ifstream words(file);
  for (std::string word; words >> word;) {
    if (std::uint64_t kibibytes = 0; word == key && words >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

// Many drivers crash where an allocation fails, so it is best not to get there.
std::uint64_t room_under(int resource, std::string_view usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return UINT64_MAX;
  const std::uint64_t most = limit.rlim_cur;
  return most - std::min(most, bytes_in("/proc/self/status", usage).value_or(0));
}

}  // namespace

std::uint64_t available_host_bytes() {
  std::uint64_t bytes =
      bytes_in("/proc/meminfo", "MemAvailable:")
          .value_or(static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE));
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return std::min({bytes, room_under(RLIMIT_AS, "VmSize:"), room_under(RLIMIT_DATA, "VmData:")});
}

}  // namespace gpucensus
