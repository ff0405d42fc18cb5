// Held while a request parses or renders. Thousands of connections may be open, but only a few use the
// processor, and the memory that such work takes, at one time.
#pragma once

#include <semaphore.h>

#include <chrono>

namespace gpucensus::http {

class WorkSlot {
 public:
  WorkSlot();
  WorkSlot(const WorkSlot&) = delete;
  WorkSlot& operator=(const WorkSlot&) = delete;
  ~WorkSlot();

  // Work whose cost the client chooses calls this between its steps. Once the work has proved long, it gives
  // up its slot and waits for the one that long work shares, so that other requests do not queue behind it.
  // Throws Problem when the work passes its limit, or has waited too long for its turn.
  void limit_long_work();

 private:
  sem_t* held_;
  std::chrono::steady_clock::time_point next_check_;
  std::chrono::nanoseconds processor_time_at_start_{};
};

}  // namespace gpucensus::http
