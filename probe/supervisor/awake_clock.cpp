// Adds up the short gaps between readings of the boot clock, which keeps running during a suspend.
#include "probe/supervisor/awake_clock.hpp"

#include <ctime>

namespace gpucensus {
namespace {

struct AwakeClock {
  std::optional<Seconds> last_reading;
  Seconds awake{};
  unsigned pauses = 0;
};

const AwakeClock& read_awake_clock() {
  constexpr Seconds kLongestGap(2);
  static AwakeClock state;
  timespec boot{};
  clock_gettime(CLOCK_BOOTTIME, &boot);
  const Seconds now = std::chrono::seconds(boot.tv_sec) + std::chrono::nanoseconds(boot.tv_nsec);
  const Seconds gap = now - state.last_reading.value_or(now);
  state.last_reading = now;
  if (gap > kLongestGap) {
    ++state.pauses;
  } else {
    state.awake += gap;
  }
  return state;
}

}  // namespace

Seconds awake_time() { return read_awake_clock().awake; }

unsigned pause_count() { return read_awake_clock().pauses; }

}  // namespace gpucensus
