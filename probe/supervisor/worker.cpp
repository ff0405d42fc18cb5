// Performs each kind of task on an open device.
#include "probe/supervisor/worker.hpp"

#include "probe/files/picture.hpp"
#include "probe/measure/first_launch.hpp"
#include "probe/measure/measure.hpp"
#include "probe/suite/suite_runner.hpp"
#include "probe/supervisor/messages.hpp"
#include "probe/supervisor/scrub.hpp"
#include "probe/supervisor/sustain.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

class Worker {
 public:
  Worker(Backend& backend, const WorkerInputs& inputs) : backend_(backend), inputs_(inputs) {}

  Reply answer(const Request& request) {
    for (;;) {
      try {
        open_device(request.device);
        return std::visit([&](const auto& task) -> Reply { return perform(task); }, request.task);
      } catch (const GroupRefused&) {
        continue;  // each refusal halves a kernel's limit, so the loop ends
      } catch (const LoggedFailure& failure) {
        return Failed{failure.status(), failure.obstacle(), failure.what(), failure.log()};
      } catch (const Failure& failure) {
        return Failed{failure.status(), failure.obstacle(), failure.what()};
      } catch (const std::bad_alloc&) {
        return Failed{Status::skipped, Obstacle::memory, OutOfMemory("on the host").what()};
      }
    }
  }

 private:
  void open_device(std::size_t device) {
    if (bench_ && device == device_) return;
    // A crash in closing the last device must not count against this one.
    if (bench_) run_optional_step("closing a device", [&] { close_device(); });
    device_ = device;
    bench_.emplace(backend_.open(device), limits_of(backend_.devices().at(device)), inputs_.settings);
  }

  void close_device() {
    load_.reset();
    suite_.reset();
    bench_.reset();
  }

  LateProperties perform(const ReadLateProperties&) {
    return {{.properties = bench_->session().late_properties()}};
  }

  Measured perform(const RunWorkload& task) {
    const WorkloadInfo& workload = *find_workload(task.workload);
    const Seconds before = bench_->build_time();
    const Result result = run_workload(*bench_, workload);
    return {result, (bench_->build_time() - before).count()};
  }

  Measured perform(const RunStretch& task) {
    if (!load_) load_.emplace(*bench_, *find_workload(task.workload));
    return {load_->run_for(Seconds(task.seconds))};
  }

  // The likeliest variant is used, since a search would take longer than it could save on one picture.
  PngFile perform(const FilterPicture& task) {
    const Plan plan = plan_for(*find_workload(task.workload), *bench_);
    const Problem problem = plan.load_image(*inputs_.picture);
    const FirstLaunchScope first(*bench_);
    check(*bench_, problem, likeliest(plan.variants));
    return {encode_png(problem.picture())};
  }

  TestOutcome perform(const RunTest& task) {
    if (!suite_) suite_.emplace(*bench_, *inputs_.suite);
    TestOutcome outcome = suite_->run(task.index, task.mode, task.digest);
    outcome.result.workload = "test";  // a valid result needs a name; the supervisor gives it the real one
    if (!task.wants_outputs) outcome.outputs.clear();
    return outcome;
  }

  Backend& backend_;
  const WorkerInputs& inputs_;
  std::size_t device_ = 0;
  std::optional<Workbench> bench_;
  std::optional<SustainedLoad> load_;
  std::optional<SuiteRunner> suite_;
};

}  // namespace

void serve_requests(const Channel& channel, const Driver& driver, const WorkerInputs& inputs) {
  const auto send = [&](const Reply& reply) { channel.send(encode_reply(reply)); };
  const std::unique_ptr<Backend> backend = load_driver(driver, send);
  if (!backend) return;
  DeviceList list{backend->devices()};
  for (Device& device : list.devices) fit_to_report(device);
  send(list);

  Worker worker(*backend, inputs);
  while (const std::optional<std::string> bytes = channel.receive()) {
    const Request request = decode_request(*bytes);
    watch_activity(send, request.skipped);
    send(worker.answer(request));
  }
}

}  // namespace gpucensus
