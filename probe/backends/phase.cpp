// Keeps track of the worker's activity, and reports each change.
#include "probe/backends/phase.hpp"

#include <algorithm>

namespace gpucensus {
namespace {

struct ActivityWatch {
  Activity activity;
  std::function<void(const Activity&)> on_change;
  SkippedSteps skipped;
};

ActivityWatch activity_watch;

void report_activity() {
  if (activity_watch.on_change) activity_watch.on_change(activity_watch.activity);
}

void set_optional_step(const std::string& name) {
  activity_watch.activity.optional_step = name;
  report_activity();
}

}  // namespace

PhaseScope::PhaseScope(Phase phase) {
  activity_watch.activity.phases.push_back(phase);
  report_activity();
}

PhaseScope::~PhaseScope() {
  activity_watch.activity.phases.pop_back();
  report_activity();
}

bool run_optional_step(const std::string& name, const std::function<void()>& step) {
  if (activity_watch.skipped.all || std::ranges::count(activity_watch.skipped.names, name) != 0) return false;
  set_optional_step(name);
  try {
    step();
  } catch (...) {
    set_optional_step({});
    throw;
  }
  set_optional_step({});
  return true;
}

void watch_activity(std::function<void(const Activity&)> on_change, SkippedSteps skipped) {
  activity_watch = {{}, std::move(on_change), std::move(skipped)};
}

}  // namespace gpucensus
