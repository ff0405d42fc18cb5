// Reads the affinity mask and the scheduler's statistics.
#include "probe/host/resources.hpp"

#include <sched.h>

#include "probe/host/root.hpp"
#include "schema/text.hpp"

namespace gpucensus {

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

CoreWait::CoreWait(pid_t process) : process_(process), at_start_(read_waits()) {}

std::chrono::nanoseconds CoreWait::longest() const {
  std::chrono::nanoseconds most{};
  for (const auto& [thread, wait] : read_waits()) {
    most = std::max(most, at_start_.contains(thread) ? wait - at_start_.at(thread) : wait);
  }
  return most;
}

// A thread's `schedstat` holds the time that it ran, the time that it waited, and its number of turns.
std::map<std::string, std::chrono::nanoseconds> CoreWait::read_waits() const {
  const Root real("");
  std::map<std::string, std::chrono::nanoseconds> waits;
  for (const std::string& thread : real.list("/proc/" + std::to_string(process_) + "/task")) {
    const std::vector<std::uint64_t> numbers = integers_in(real.read(thread + "/schedstat"));
    if (numbers.size() >= 2) waits[thread] = std::chrono::nanoseconds(numbers[1]);
  }
  return waits;
}

}  // namespace gpucensus
