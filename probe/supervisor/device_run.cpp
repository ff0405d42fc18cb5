// Turns whatever happens to a worker into a result.
#include "probe/supervisor/device_run.hpp"

#include <fmt/core.h>

#include "probe/measure/measure.hpp"
#include "probe/supervisor/compile_ahead.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/sustain.hpp"
#include "probe/workloads/plans.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

// Any other request is a workload's name, followed by a number of seconds for a stretch of sustained load.
constexpr std::string_view kLateProperties = "late properties";

// A result comes after one of these: whether its program seems to have come from the driver's cache.
constexpr char kCached = 'c';
constexpr char kCompiled = 'C';

std::string answer(Workbench& bench, std::string_view request, std::optional<SustainedLoad>& load) {
  constexpr Seconds kSlowBuild = 80ms;
  if (request == kLateProperties) return write_json(Device{.properties = bench.session().late_properties()});
  const std::vector<std::string_view> words = split(request, " ");
  const WorkloadInfo& workload = *find_workload(words[0]);
  if (words.size() > 1) {
    if (!load) load.emplace(bench, workload);
    return kCached + write_json(load->run_for(Seconds(parse_decimal(words[1]).value())));
  }
  const Seconds before = bench.build_time();
  const std::string result = write_json(measure(bench, workload, plan_for(workload, bench)));
  return (bench.build_time() - before > kSlowBuild ? kCompiled : kCached) + result;
}

class DeviceRun {
 public:
  DeviceRun(FoundDevice& found, const SurveyOptions& options) : found_(found), options_(options) {
    request_late_properties(found);
    if (!add_late_properties(found, options.timeout)) hangs_ = 1;
  }

  // Runs the first of them.
  Result next(std::span<const WorkloadInfo* const> workloads) {
    constexpr int kColdCache = 2;  // one slow build may be the compiler being loaded
    if (hangs_every_time()) {
      return result_for(*workloads[0], Status::skipped, "not tried, since the driver hangs every time");
    }
    if (slow_builds_ == kColdCache) {
      ++slow_builds_;
      compile_ahead(found_, workloads, {.image_size = options_.image_size}, options_.timeout);
    }
    return run(*workloads[0]);
  }

  void keep_loaded(Seconds duration, const Progress& progress) {
    sustain(
        found_.device, duration,
        [&](const WorkloadInfo& load, Seconds stretch) { return run(load, stretch); }, progress);
    found_.worker->rest();  // the load lives as long as its worker
  }

 private:
  static constexpr int kMostHangs = 3;

  // Neighbouring workloads may hang for a reason of their own, so one that has passed is the judge.
  bool hangs_every_time() {
    if (hangs_ == kMostHangs - 1 && passed_ != nullptr) run(*passed_);
    return hangs_ >= kMostHangs;
  }

  Result run(const WorkloadInfo& workload, Seconds stretch = {}) {
    std::string request(workload.name);
    if (stretch > 0s) request += fmt::format(" {}", stretch.count());
    Result result;
    try {
      const std::string reply = found_.ask(request, options_.timeout + stretch);
      if (reply.starts_with(kCompiled)) ++slow_builds_;
      result = read_json<Result>(reply.substr(1));
      passed_ = &workload;
    } catch (const Failure& failure) {
      result = result_for(workload, failure.status(), failure.what());
    } catch (const InvalidReport& nonsense) {
      result =
          result_for(workload, Status::error, std::string("the figures are unusable: ") + nonsense.what());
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

Service survey_service() {
  return [load = std::make_shared<std::optional<SustainedLoad>>()](
             Workbench& bench, std::string_view request) { return answer(bench, request, *load); };
}

void request_late_properties(const FoundDevice& found) {
  if (found.device.api == Api::opencl) found.worker->post(found.index, kLateProperties);
}

bool add_late_properties(FoundDevice& found, Seconds timeout) {
  if (found.device.api != Api::opencl) return true;
  try {
    found.device.properties.merge(read_json<Device>(found.worker->await(timeout)).properties);
  } catch (const Failure& failure) {
    found.device.properties["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"] = {};
    return failure.status() != Status::timeout;
  }
  return true;
}

void run_workloads(FoundDevice& found, const SurveyOptions& options, const Progress& progress) {
  DeviceRun run(found, options);
  for (std::span rest(options.workloads); !rest.empty(); rest = rest.subspan(1)) {
    if (interrupted()) throw Interrupted();
    const std::size_t done = found.device.results.size();
    const std::size_t count = options.workloads.size();
    if (progress) {
      progress(found.device, fmt::format("{}/{} {}", done + 1, count, rest[0]->name),
               static_cast<double>(done) / static_cast<double>(count));
    }
    found.device.results.push_back(run.next(rest));
  }
  if (options.sustain) run.keep_loaded(*options.sustain, progress);
}

}  // namespace gpucensus
