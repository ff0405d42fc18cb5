// The processor time that this machine gives to a process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <string>

namespace gpucensus {

// The cores that this process may run on. It is at least 1.
std::size_t usable_cores();

// Measures how long the threads of a process are ready to run but get no core.
class CoreWait {
 public:
  explicit CoreWait(pid_t process);

  // The longest that one thread has waited since construction. It is zero where the kernel keeps no count.
  std::chrono::nanoseconds longest() const;

 private:
  std::map<std::string, std::chrono::nanoseconds> read_waits() const;

  pid_t process_;
  std::map<std::string, std::chrono::nanoseconds> at_start_;
};

}  // namespace gpucensus
