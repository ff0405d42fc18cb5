// Catches the signals that ask a program to stop.
#include "probe/supervisor/interrupt.hpp"

#include <atomic>

namespace gpucensus {
namespace {

std::atomic<bool> stop_requested = false;

}  // namespace

InterruptWatch::InterruptWatch() {
  stop_requested = false;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    before_[i] = std::signal(kSignals[i], [](int) { stop_requested = true; });
    if (kSignals[i] == SIGHUP && before_[i] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // under nohup
  }
}

InterruptWatch::~InterruptWatch() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], before_[i]);
}

bool interrupted() { return stop_requested; }

}  // namespace gpucensus
