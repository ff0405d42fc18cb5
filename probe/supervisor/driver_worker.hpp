// The supervisor's handle on one driver, which is loaded only in a worker process.
#pragma once

#include <functional>
#include <memory>

#include "probe/measure/contention.hpp"
#include "probe/supervisor/deadline.hpp"
#include "probe/supervisor/environment.hpp"
#include "probe/supervisor/messages.hpp"
#include "probe/supervisor/worker.hpp"

namespace gpucensus {

// Called when a library has taken some seconds to load.
using DelayNotice = std::function<void(Api, const std::string& library)>;

// A place that yielded no device.
struct Attempt {
  LibraryPlace place;
  LoadFailure failure;
};

struct DriverListing {
  std::vector<Attempt> failures;  // in the order of the places
  LibraryPlace place;             // where the devices were found, if there are any
  std::vector<Device> devices;
};

// A worker gave no answer in time.
class TimedOut : public Failure {
 public:
  TimedOut(const std::string& detail, bool disturbed)
      : Failure(Status::timeout, detail), disturbed_(disturbed) {}
  // Whether other programs kept the worker waiting for a core.
  bool disturbed() const { return disturbed_; }

 private:
  bool disturbed_;
};

// A result with no name yet. It records what decides whether a timeout is evidence.
Result result_of(const Failure& failure, Seconds timeout);

class DriverWorker {
 public:
  // Starts loading the driver at once, so that several load side by side.
  DriverWorker(Driver driver, const WorkerInputs& inputs);

  // Once the devices are listed, places that crashed are left out.
  const Driver& driver() const { return driver_; }
  const WorkerEnvironment& worker_environment() const { return environment_; }

  // Call it once, before any request. The time counts from the worker's start.
  DriverListing list_devices(Seconds timeout, const DelayNotice& on_delay = {});

  // Throws a Failure or Interrupted. After a failure that may have harmed the driver's state, a new worker
  // takes the next request.
  template <class OneTask>
  auto ask(std::size_t device, const OneTask& task, Seconds timeout) {
    post(device, task);
    return std::get<typename OneTask::Answer>(await(timeout));
  }

  // The two halves of `ask`, so that several workers can be busy at once.
  void post(std::size_t device, const Task& task);
  Reply await(Seconds timeout);

  // For the terminal, after a request has failed: the build log, and the end of what the worker printed.
  const std::string& failure_log() const { return failure_log_; }

  // Frees the worker's memory. The next request starts a new one.
  void stop_worker() { process_.reset(); }

 private:
  void start_worker();
  void start_clock();
  void send_request();
  void restart_worker(Seconds timeout);
  Reply receive_reply(const Deadline& deadline);
  Reply receive_answer(Deadline& deadline);
  std::optional<SetupProblem> find_setup_problem(const std::string& detail, bool may_use_cache) const;
  LoadFailure judge_load_failure(const LoadFailure& failure) const;
  bool skip_optional_step(const Failure& failure, const Deadline& deadline);
  void throw_if_excused(const Failure& failure, const Deadline& deadline);

  Driver driver_;
  WorkerInputs inputs_;
  WorkerEnvironment environment_;
  std::unique_ptr<WorkerProcess> process_;
  std::vector<std::string> device_names_;
  std::optional<Failure> given_up_;  // why no more requests are tried

  Request request_;
  std::string failure_log_;
  int slow_steps_ = 0;  // optional steps of this request that timed out
  Seconds started_{};   // when the worker was started or got the request, by `awake_time`
  unsigned pauses_at_start_ = 0;
  std::optional<CoreWatch> core_watch_;
};

}  // namespace gpucensus
