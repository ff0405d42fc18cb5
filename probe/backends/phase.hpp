// How code in a worker tells the supervisor what it is doing, so that a crash or a hang is judged rightly.
// Outside a worker, as in tests, none of this has any effect.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gpucensus {

enum class Phase {
  building,      // Compiling has a deadline of its own, and its time is not charged to the workload.
  releasing,     // A crash or a hang is a result like any other, and its detail names the release.
  trial,         // The driver did not promise this feature, so a crash or a hang means `unsupported`.
  first_launch,  // A crash is a result even in an optional step. So is a hang, unless it is also `building`.
};

// The worker is in the phase while this lives. Scopes nest. Each costs two system calls, so keep them out of
// timed code.
class PhaseScope {
 public:
  explicit PhaseScope(Phase phase);
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope();
};

// Runs a step that the workload can do without, such as building a tuned shape. If the step crashes the
// worker or takes too long, the supervisor repeats the request in a new worker, where this call skips the
// step and returns false. The name must be unique on the device. Exceptions pass through. Steps do not nest.
bool run_optional_step(const std::string& name, const std::function<void()>& step);

// What the supervisor is told after each change.
struct Activity {
  std::vector<Phase> phases;
  std::string optional_step;  // empty outside one
};

struct SkippedSteps {
  std::vector<std::string> names;
  bool all = false;
};

// The worker calls this before each request.
void watch_activity(std::function<void(const Activity&)> on_change, SkippedSteps skipped);

}  // namespace gpucensus
