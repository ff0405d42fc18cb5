// Talks to a driver's worker, replaces one that is lost, and decides whether the driver is to blame.
#include "probe/supervisor/driver_worker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "probe/backends/driver_text.hpp"
#include "probe/supervisor/awake_clock.hpp"

namespace gpucensus {
namespace {

std::vector<std::string> names_in(const DriverListing& listing) {
  std::vector<std::string> names(listing.devices.size());
  std::ranges::transform(listing.devices, names.begin(), &Device::name);
  return names;
}

LoadFailure lost_while_listing(const Failure& failure, Seconds limit) {
  const std::string detail = std::string("while listing devices, ") + failure.what();
  if (const auto* timed_out = dynamic_cast<const TimedOut*>(&failure)) {
    const bool is_evidence = limit.count() >= kDefaultTimeoutSeconds && !timed_out->disturbed();
    return {is_evidence ? LoadCause::hung : LoadCause::too_slow, detail};
  }
  if (failure.obstacle() != Obstacle::none) return {LoadCause::obstructed, detail, {}, failure.obstacle()};
  return {LoadCause::crashed, detail};
}

std::string phase_words(const Deadline& deadline) {
  if (deadline.is_in(Phase::releasing)) return "while releasing a program, ";
  if (deadline.is_in(Phase::first_launch)) return "at a first launch, ";
  return deadline.is_in(Phase::building) ? "while compiling, " : "";
}

}  // namespace

Result result_of(const Failure& failure, Seconds timeout) {
  constexpr std::size_t kLongestDetail = 1000;
  Result result{.status = failure.status(), .detail = driver_text(failure.what(), kLongestDetail)};
  if (const auto* timed_out = dynamic_cast<const TimedOut*>(&failure)) {
    result.timeout_s = timeout.count();
    result.disturbed = timed_out->disturbed();
  }
  return result;
}

DriverWorker::DriverWorker(Driver driver, const WorkerInputs& inputs)
    : driver_(std::move(driver)), inputs_(inputs) {
  start_worker();
}

void DriverWorker::start_worker() {
  stop_worker();
  environment_.prepare();
  process_ = std::make_unique<WorkerProcess>([this](const Channel& channel) {
    environment_.apply();
    serve_requests(channel, driver_, inputs_);
  });
  start_clock();
}

void DriverWorker::start_clock() {
  started_ = awake_time();
  pauses_at_start_ = pause_count();
  core_watch_.emplace(process_->id());
}

// Throws a Failure if the worker is lost.
Reply DriverWorker::receive_reply(const Deadline& deadline) {
  try {
    if (const auto bytes = process_->receive(deadline.due())) return decode_reply(*bytes);
  } catch (const Failure& failure) {
    throw Failure(failure.status(),
                  is_failure(failure.status()) ? phase_words(deadline) + failure.what() : failure.what(),
                  failure.obstacle());
  }
  throw TimedOut(fmt::format("{}no answer in {:g} s", phase_words(deadline), deadline.limit().count()),
                 timeout_was_disturbed(core_watch_->so_far()));
}

std::optional<SetupProblem> DriverWorker::find_setup_problem(const std::string& detail,
                                                             bool may_use_cache) const {
  return environment_.explain(detail + '\n' + failure_log_ + process_->last_output(),
                              may_use_cache && driver_.api == Api::opencl);
}

// These causes do not say what went wrong, so a problem of the set-up is the likelier reason.
LoadFailure DriverWorker::judge_load_failure(const LoadFailure& failure) const {
  constexpr LoadCause kUnexplained[] = {LoadCause::no_device,   LoadCause::linker_refused,
                                        LoadCause::call_failed, LoadCause::too_slow,
                                        LoadCause::crashed,     LoadCause::hung};
  if (driver_.hides_registered && failure.cause == LoadCause::no_device) return failure;  // as intended
  if (std::ranges::count(kUnexplained, failure.cause) == 0) return failure;
  std::optional<SetupProblem> problem = find_setup_problem(failure.detail, /*may_use_cache=*/true);
  if (!problem && (failure.cause == LoadCause::no_device || failure.cause == LoadCause::call_failed))
    problem = address_space_limit();
  if (!problem) return failure;
  return {LoadCause::obstructed,
          fmt::format("{}, and {}", problem->detail, failure.detail),
          {},
          problem->obstacle};
}

DriverListing DriverWorker::list_devices(Seconds timeout, const DelayNotice& on_delay) {
  constexpr Seconds kNoticeableDelay(3);
  constexpr Seconds kLeastLoadTime(5);  // a server's first cuInit takes seconds
  const Seconds limit = std::max(timeout, kLeastLoadTime);
  const std::vector<LibraryPlace> places = driver_.places;
  DriverListing listing;
  for (auto place = places.begin(); place != places.end(); ++place) {
    if (on_delay && !process_->wait_until(started_ + kNoticeableDelay)) on_delay(driver_.api, place->name);
    try {
      Reply reply = receive_reply({limit, started_});
      if (auto* list = std::get_if<DeviceList>(&reply)) {
        listing.place = *place;
        listing.devices = std::move(list->devices);
        if (device_names_.empty()) device_names_ = names_in(listing);
        return listing;
      }
      listing.failures.push_back({*place, judge_load_failure(std::get<LoadFailure>(reply))});
    } catch (const Failure& failure) {
      listing.failures.push_back({*place, judge_load_failure(lost_while_listing(failure, limit))});
      // After a crash a new worker tries the remaining places. Each further hang would cost the whole limit.
      if (failure.status() == Status::timeout || place + 1 == places.end()) break;
      driver_.places.assign(place + 1, places.end());
      start_worker();
    }
  }
  stop_worker();
  return listing;
}

// The list of devices must be the same as before, or a result could go to the wrong device.
void DriverWorker::restart_worker(Seconds timeout) {
  start_worker();
  const DriverListing listing = list_devices(timeout);
  if (names_in(listing) == device_names_) return send_request();
  stop_worker();
  given_up_.emplace(Status::skipped, "the driver did not come back: " +
                                         (listing.devices.empty() ? listing.failures.back().failure.detail
                                                                  : "its list of devices changed"));
}

void DriverWorker::send_request() {
  start_clock();
  if (std::holds_alternative<RunTest>(request_.task)) process_->keep_output_private();
  process_->send(encode_request(request_));
}

void DriverWorker::post(std::size_t device, const Task& task) {
  if (device != request_.device) request_.skipped.names.clear();
  request_.device = device;
  request_.task = task;
  request_.skipped.all = false;
  slow_steps_ = 0;
  if (process_) send_request();
}

Reply DriverWorker::receive_answer(Deadline& deadline) {
  for (;;) {
    Reply reply = receive_reply(deadline);
    if (const auto* failed = std::get_if<Failed>(&reply)) {
      failure_log_ = failed->log;
      throw Failure(failed->status, failed->detail, failed->obstacle);
    }
    const auto* activity = std::get_if<Activity>(&reply);
    if (activity == nullptr) return reply;
    deadline.update(*activity, awake_time());
  }
}

// Returns whether the worker was lost in an optional step, which later workers will then skip.
bool DriverWorker::skip_optional_step(const Failure& failure, const Deadline& deadline) {
  constexpr int kMostSlowSteps = 2;
  if (!deadline.is_in_optional_step()) return false;
  // A slow first launch may be a slow compiler, but a crash there is a result.
  if (deadline.is_in(Phase::first_launch) && is_failure(failure.status()) &&
      failure.status() != Status::timeout)
    return false;
  request_.skipped.names.push_back(deadline.activity().optional_step);
  if (failure.status() == Status::timeout && ++slow_steps_ == kMostSlowSteps) request_.skipped.all = true;
  return true;
}

// Throws a Failure that is no evidence against the driver, if there is a reason not to blame it.
void DriverWorker::throw_if_excused(const Failure& failure, const Deadline& deadline) {
  if (!is_failure(failure.status()) || failure.status() == Status::wrong) return;
  const bool may_use_cache = failure.status() == Status::compile_error || deadline.is_in(Phase::building) ||
                             deadline.is_in(Phase::first_launch);
  if (const std::optional<SetupProblem> problem = find_setup_problem(failure.what(), may_use_cache)) {
    const Failure excused(Status::skipped, fmt::format("{}: {}", problem->detail, failure.what()),
                          problem->obstacle);
    if (failure.status() == Status::timeout) given_up_ = excused;  // the rest would hang as well
    stop_worker();
    throw Failure(excused);
  }
  if (deadline.is_in(Phase::trial)) {
    stop_worker();
    throw Failure(Status::unsupported, std::string("not advertised, and a trial failed: ") + failure.what());
  }
}

Reply DriverWorker::await(Seconds timeout) {
  constexpr int kMostRepeatsAfterPause = 2;
  for (int repeats_after_pause = 0;; stop_worker()) {
    failure_log_.clear();
    if (!process_ && !given_up_) restart_worker(timeout);
    if (given_up_) throw Failure(*given_up_);
    Deadline deadline(timeout, started_);
    try {
      return receive_answer(deadline);
    } catch (const Failure& failure) {
      const Status status = failure.status();
      failure_log_ += process_->last_output();
      // A GPU can lose its state while the machine is suspended.
      if (is_failure(status) && pause_count() != pauses_at_start_ &&
          repeats_after_pause++ < kMostRepeatsAfterPause)
        continue;
      if (skip_optional_step(failure, deadline)) continue;
      throw_if_excused(failure, deadline);
      if (failure.obstacle() == Obstacle::memory || (is_failure(status) && status != Status::compile_error))
        stop_worker();
      throw;
    }
  }
}

}  // namespace gpucensus
