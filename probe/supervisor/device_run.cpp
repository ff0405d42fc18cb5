// Asks for one workload after another, and gives up on a driver that keeps hanging.
#include "probe/supervisor/device_run.hpp"

#include <fmt/core.h>

#include "probe/measure/measure.hpp"
#include "probe/supervisor/compile_ahead.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/sustain.hpp"

namespace gpucensus {
namespace {

class DeviceRun {
 public:
  DeviceRun(FoundDevice& found, const SurveyOptions& options) : found_(found), options_(options) {
    request_late_properties(found);
    if (!add_late_properties(found, options.timeout)) hangs_ = 1;
  }

  // Runs the first of the workloads that remain.
  Result run_next(std::span<const WorkloadInfo* const> workloads) {
    constexpr int kSlowBuildsOfColdCache = 2;  // the first may be slow only because the compiler is loaded
    if (hangs_every_time()) {
      return failed_result(*workloads[0], {Status::skipped, "not tried, since the driver hangs every time"},
                           options_);
    }
    if (slow_builds_ == kSlowBuildsOfColdCache) {
      ++slow_builds_;
      compile_ahead(found_, workloads, {.image_size = options_.image_size}, options_.timeout);
    }
    return run(*workloads[0]);
  }

  void keep_loaded(Seconds duration, const Progress& progress) {
    sustain(
        found_.device, duration,
        [&](const WorkloadInfo& load, Seconds stretch) { return run(load, stretch); }, progress);
    found_.worker->stop_worker();  // the load lives as long as its worker
  }

 private:
  static constexpr int kMostHangs = 3;

  // Similar workloads may hang for the same reason, so the last try repeats one that has passed before.
  bool hangs_every_time() {
    if (hangs_ == kMostHangs - 1 && passed_ != nullptr) run(*passed_);
    return hangs_ >= kMostHangs;
  }

  Result run(const WorkloadInfo& workload, Seconds stretch = {}) {
    constexpr double kSlowBuildSeconds = 0.08;  // a program from the driver's cache takes less
    const std::string name(workload.name);
    Result result;
    try {
      const Measured measured =
          stretch > Seconds() ? found_.ask(RunStretch{name, stretch.count()}, options_.timeout + stretch)
                              : found_.ask(RunWorkload{name}, options_.timeout);
      if (measured.build_seconds > kSlowBuildSeconds) ++slow_builds_;
      result = measured.result;
      passed_ = &workload;
    } catch (const Failure& failure) {
      result = failed_result(workload, failure, options_);
    }
    if (result.status == Status::timeout) {
      ++hangs_;
    } else if (result.status != Status::unsupported) {
      hangs_ = 0;
    }
    return result;
  }

  FoundDevice& found_;
  const SurveyOptions& options_;
  const WorkloadInfo* passed_ = nullptr;
  int hangs_ = 0;  // in a row
  int slow_builds_ = 0;
};

}  // namespace

void request_late_properties(const FoundDevice& found) {
  if (backend_info(found.device.api).late_property != nullptr)
    found.worker->post(found.index, ReadLateProperties());
}

bool add_late_properties(FoundDevice& found, Seconds timeout) {
  const char* late_property = backend_info(found.device.api).late_property;
  if (late_property == nullptr) return true;
  try {
    found.device.properties.merge(std::get<LateProperties>(found.worker->await(timeout)).device.properties);
  } catch (const Failure& failure) {
    found.device.properties[late_property] = {};
    return failure.status() != Status::timeout;
  }
  return true;
}

Result failed_result(const WorkloadInfo& workload, const Failure& failure, const SurveyOptions& options) {
  Result result = result_for(workload, failure.status(), failure.what());
  if (options.image_size && workload.unit == Unit::megapixels) result.sizing = SizingKind::chosen;
  if (const auto* timed_out = dynamic_cast<const TimedOut*>(&failure)) {
    result.timeout_s = options.timeout.count();
    result.disturbed = timed_out->disturbed();
  }
  return result;
}

void run_workloads(FoundDevice& found, const SurveyOptions& options, const Progress& progress) {
  DeviceRun run(found, options);
  for (std::span remaining(options.workloads); !remaining.empty(); remaining = remaining.subspan(1)) {
    if (interrupted()) throw Interrupted();
    const std::size_t done = found.device.results.size();
    const std::size_t count = options.workloads.size();
    if (progress) {
      progress(found.device, fmt::format("{}/{} {}", done + 1, count, remaining[0]->name),
               static_cast<double>(done) / static_cast<double>(count));
    }
    found.device.results.push_back(run.run_next(remaining));
  }
  if (options.sustain) run.keep_loaded(*options.sustain, progress);
}

}  // namespace gpucensus
