// Held while a request parses or renders. Thousands of connections may be open, but only a few use the
// processor, and the memory that such work takes, at one time.
#pragma once

#include <semaphore.h>

#include <algorithm>
#include <thread>

namespace gpucensus::http {

class WorkSlot {
 public:
  WorkSlot() {
    while (sem_wait(&slots()) != 0) {
    }
  }
  WorkSlot(const WorkSlot&) = delete;
  WorkSlot& operator=(const WorkSlot&) = delete;
  ~WorkSlot() { sem_post(&slots()); }

 private:
  // Not std::counting_semaphore, which some releases of libstdc++ let miss a wake-up.
  static sem_t& slots() {
    static sem_t semaphore;
    [[maybe_unused]] static const int made =
        sem_init(&semaphore, 0, 2 * std::max(2U, std::thread::hardware_concurrency()));
    return semaphore;
  }
};

}  // namespace gpucensus::http
