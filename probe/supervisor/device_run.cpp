// Asks for one workload after another, and gives up on a driver that keeps hanging.
#include "probe/supervisor/device_run.hpp"

#include <fmt/core.h>

#include "probe/supervisor/compile_ahead.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/sustain.hpp"
#include "probe/supervisor/test_request.hpp"

namespace gpucensus {
namespace {

Result failed_result(const WorkloadInfo& workload, const Failure& failure, const SurveyOptions& options) {
  Result result = result_of(failure, options.timeout);
  result.workload = workload.name;
  result.revision = workload.revision;
  result.unit = name_of(workload.unit);
  if (options.image_size && workload.unit == Unit::megapixels) result.sizing = SizingKind::chosen;
  return result;
}

Result failed_result(const RunTest& request, const Failure& failure, const SurveyOptions& options) {
  Result result = result_of(failure, options.timeout);
  name_result(result, options.suite.checked->suite, request);
  return result;
}

std::vector<RunTest> tests_for(const Device& device, const SuiteSurvey& survey) {
  std::vector<RunTest> requests;
  for (const std::size_t index : survey.tests) {
    if (api_of(survey.checked->suite.tests[index]) != device.api) continue;
    requests.push_back(
        {index, TestMode::timed, survey.checked->listing.tests[index].digest, survey.wants_outputs});
  }
  return requests;
}

Failure untried() { return {Status::skipped, "not tried, since the driver hangs every time"}; }

class DeviceRun {
 public:
  DeviceRun(FoundDevice& found, const SurveyOptions& options) : found_(found), options_(options) {
    request_late_properties(found);
    if (!add_late_properties(found, options.timeout)) hangs_ = 1;
  }

  // Runs the first of the workloads that remain.
  Result run_next(std::span<const WorkloadInfo* const> workloads) {
    constexpr int kSlowBuildsOfColdCache = 2;  // the first may be slow only because the compiler is loaded
    if (hangs_every_time()) return failed_result(*workloads[0], untried(), options_);
    if (slow_builds_ == kSlowBuildsOfColdCache) {
      ++slow_builds_;
      compile_ahead(found_, workloads, {.image_size = options_.image_size}, options_.timeout);
    }
    return run(*workloads[0]);
  }

  TestOutcome run_next(const RunTest& request, const Host& host) {
    if (hangs_every_time()) return {failed_result(request, untried(), options_)};
    const Suite& suite = options_.suite.checked->suite;
    TestOutcome outcome = request_test(found_, host, suite, request, options_.timeout);
    count_hang(outcome.result.status);
    return outcome;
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
  // The user's tests may all have one fault of their own, so among them it is a built-in workload.
  bool hangs_every_time() {
    const bool among_tests = found_.device.results.size() >= options_.workloads.size();
    const WorkloadInfo* witness =
        passed_ == nullptr && among_tests ? find_workload(kCoreWorkloads[0]) : passed_;
    if (hangs_ == kMostHangs - 1 && witness != nullptr) run(*witness);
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
    count_hang(result.status);
    return result;
  }

  void count_hang(Status status) {
    if (status == Status::timeout) {
      ++hangs_;
    } else if (status != Status::unsupported) {
      hangs_ = 0;
    }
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

void run_workloads(FoundDevice& found, std::size_t place, const Host& host, const SurveyOptions& options,
                   const Progress& progress) {
  const std::vector<RunTest> tests = tests_for(found.device, options.suite);
  const std::size_t count = options.workloads.size() + tests.size();
  std::vector<Result>& results = found.device.results;
  const auto begin_step = [&](std::string_view name) {
    if (interrupted()) throw Interrupted();
    if (!progress) return;
    progress(found.device, fmt::format("{}/{} {}", results.size() + 1, count, name),
             static_cast<double>(results.size()) / static_cast<double>(count));
  };
  DeviceRun run(found, options);
  for (std::span remaining(options.workloads); !remaining.empty(); remaining = remaining.subspan(1)) {
    begin_step(remaining[0]->name);
    results.push_back(run.run_next(remaining));
  }
  for (const RunTest& request : tests) {
    const Suite& suite = options.suite.checked->suite;
    const SuiteTest& test = suite.tests[request.index];
    begin_step(suite.name + '/' + test.name);
    const TestOutcome outcome = run.run_next(request, host);
    if (!outcome.mistake.empty()) throw InvalidSuite(outcome.mistake);
    if (options.suite.on_outcome) options.suite.on_outcome(place, found.device, test, outcome);
    results.push_back(outcome.result);
  }
  if (options.sustain) run.keep_loaded(*options.sustain, progress);
}

void fail_remaining(Device& device, const Failure& failure, const SurveyOptions& options) {
  std::vector<Result>& results = device.results;
  const std::size_t workloads = options.workloads.size();
  while (results.size() < workloads)
    results.push_back(failed_result(*options.workloads[results.size()], failure, options));
  const std::vector<RunTest> tests = tests_for(device, options.suite);
  while (results.size() < workloads + tests.size())
    results.push_back(failed_result(tests[results.size() - workloads], failure, options));
}

}  // namespace gpucensus
