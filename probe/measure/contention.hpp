// Tells whether other programs competed for the processor or the GPU while a figure was taken.
#pragma once

#include <unistd.h>

#include <chrono>
#include <functional>
#include <optional>

#include "probe/host/resources.hpp"
#include "probe/measure/workbench.hpp"

namespace gpucensus {

// What happened on this process's cores during some stretch of time.
struct CoreUse {
  Seconds elapsed;
  Seconds waited;  // the longest that one of our threads was ready to run but had no core
  Seconds others;  // the processor time that other programs took
};

class CoreWatch {
 public:
  // The process is this one, or a worker that runs on the same cores.
  explicit CoreWatch(pid_t process = getpid());
  CoreUse so_far() const;

 private:
  pid_t process_;
  CoreWait wait_;
  std::chrono::steady_clock::time_point start_;
  std::optional<Seconds> idle_or_own_;
};

// `timing` is the part of the `whole` measurement that gave the main figure.
bool cores_were_contended(const CoreUse& whole, const CoreUse& timing);

// Whether other programs kept a worker from its cores for so long that its timeout is no evidence.
bool timeout_was_disturbed(const CoreUse& use);

// A GPU that serves two programs gives each a few milliseconds in turn. A short launch then runs at full
// speed and a long one does not. `time_loop` times one launch of that many rounds of a fixed loop.
bool is_time_sliced(const std::function<Timing(int rounds)>& time_loop);

// The same on a device. It is false at no cost where requests come back at once.
bool gpu_is_shared(Workbench& bench);

}  // namespace gpucensus
