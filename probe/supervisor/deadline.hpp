// When a worker's answer is due. Building and optional steps have limits of their own.
#pragma once

#include "probe/backends/backend.hpp"
#include "probe/backends/phase.hpp"

namespace gpucensus {

// Each build may take this many times the limit for a workload.
inline constexpr int kBuildTimeoutFactor = 5;

// The time for one workload's tuned shapes: 10 s, or more under a `timeout` above the default.
Seconds tuned_build_budget(Seconds timeout);

// Times are readings of one clock, which the caller supplies.
class Deadline {
 public:
  Deadline(Seconds timeout, Seconds now) : timeout_(timeout), since_(now) {}

  void update(const Activity& activity, Seconds now);

  const Activity& activity() const { return activity_; }
  bool is_in(Phase phase) const;
  // The first launch of a tuned shape is optional only where the driver may still be compiling it.
  bool is_in_optional_step() const;

  // The limit for what the worker is doing now, and the time at which it runs out.
  Seconds limit() const;
  Seconds due() const;

 private:
  enum class Account { workload, build, optional_step };
  Account account() const;

  Seconds timeout_;
  Seconds since_;     // when the account last changed
  Seconds worked_{};  // charged to the workload before that
  Activity activity_;
};

}  // namespace gpucensus
