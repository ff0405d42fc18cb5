// Turns Ctrl-C into a request to stop early, so that the results so far are kept.
#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace gpucensus {

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

// While one lives, SIGINT, SIGTERM and SIGHUP make `interrupted` true and do not end the process.
class InterruptWatch {
 public:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

 private:
  std::array<void (*)(int), kSignals.size()> before_{};
};

bool interrupted();

}  // namespace gpucensus
