// The slots for short and for long work.
#include "server/http/work_slot.hpp"

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <thread>
#include <utility>

#include "server/http/message.hpp"

namespace gpucensus::http {
namespace {

// These two are in processor time.
constexpr std::chrono::milliseconds kLongWork{30};
constexpr std::chrono::seconds kLongestWork{2};

constexpr std::chrono::milliseconds kBetweenChecks{2};
constexpr std::chrono::seconds kLongestWaitForTurn{10};

// Not std::counting_semaphore, which some releases of libstdc++ let miss a wake-up.
struct Slots {
  explicit Slots(unsigned count) { sem_init(&semaphore, 0, count); }
  sem_t semaphore{};
};
Slots for_short_work(2 * std::max(2U, std::thread::hardware_concurrency()));
Slots for_long_work(std::max(1U, std::thread::hardware_concurrency() / 2));

std::chrono::nanoseconds processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

WorkSlot::WorkSlot() : held_(&for_short_work.semaphore) {
  while (sem_wait(held_) != 0) {
  }
}

WorkSlot::~WorkSlot() {
  if (held_) sem_post(held_);
}

void WorkSlot::limit_long_work() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_check_) return;
  next_check_ = now + kBetweenChecks;
  if (processor_time_at_start_ == std::chrono::nanoseconds()) processor_time_at_start_ = processor_time();
  const std::chrono::nanoseconds spent = processor_time() - processor_time_at_start_;
  if (spent > kLongestWork) {
    throw Problem(400,
                  "require: these rules take too long on this many devices. Use fewer terms, or add filters",
                  "require");
  }
  if (spent < kLongWork || held_ == &for_long_work.semaphore) return;

  sem_post(std::exchange(held_, nullptr));
  const timespec deadline{std::time(nullptr) + kLongestWaitForTurn.count(), 0};
  while (sem_timedwait(&for_long_work.semaphore, &deadline) != 0) {
    if (errno != EINTR)
      throw Problem::retry_after(10, 503, "the registry is busy with other long queries: try again shortly");
  }
  held_ = &for_long_work.semaphore;
}

}  // namespace gpucensus::http
