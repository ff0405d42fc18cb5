// Times and checks a job's upload, launch and download as one.
#include "probe/measure/job.hpp"

#include <algorithm>

#include "probe/measure/measure.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

std::size_t total_bytes(const std::vector<DeviceBytes>& arrays) {
  std::size_t total = 0;
  for (const DeviceBytes& array : arrays) total += array.size_bytes();
  return total;
}

// `host` holds the arrays one after another. `access` is the host's to the device.
void transfer(Session& session, const std::vector<DeviceBytes>& arrays, std::span<std::byte> host,
              Access access) {
  for (const DeviceBytes& array : arrays) {
    const std::span<std::byte> part = host.first(array.size_bytes());
    access == Access::write ? session.write(*array.buffer(), 0, part)
                            : session.read(*array.buffer(), 0, part);
    host = host.subspan(part.size());
  }
}

// The job with its upload and download. They use pinned memory, as a program that cares for its speed would.
Problem with_transfers(Workbench& bench, const Problem& job) {
  const std::size_t input_bytes = total_bytes(job.inputs);
  const std::size_t output_bytes = total_bytes(job.outputs);
  const std::span<std::byte> pinned = bench.pinned(input_bytes + output_bytes).bytes();
  const std::span<std::byte> inputs = pinned.first(input_bytes);
  const std::span<std::byte> outputs = pinned.subspan(input_bytes, output_bytes);
  Session& session = bench.session();
  transfer(session, job.inputs, inputs, Access::read);

  Problem whole{.work = job.work, .size = job.size + " with its transfers"};
  whole.launch = [=, &session, &job](const Variant& variant) {
    transfer(session, job.inputs, inputs, Access::write);
    job.launch(variant);
    transfer(session, job.outputs, outputs, Access::read);
  };
  whole.launch_empty = [](const Variant&) {};  // a program would wait for each transfer too
  whole.reset = [=, &job](const Variant& variant) {
    for (const DeviceBytes& input : job.inputs) input.poison();
    reset_outputs(job, variant);
    std::ranges::fill(outputs, kPoison);
  };
  // The reference is held against device arrays, so what came back to the host goes there again.
  whole.verify = [=, &session, &job](const Variant& variant) {
    transfer(session, job.outputs, outputs, Access::write);
    job.verify(variant);
  };
  return whole;
}

}  // namespace

void add_job_figures(Workbench& bench, const Plan& plan, const Variant& variant, double rate,
                     Result& result) {
  const Problem job = plan.load_job();
  if (result.sizing == SizingKind::chosen) {
    // The rate at a tiny --size is that of launching, and tells nothing of a frame.
    rate = std::max(rate, side_rate(bench, plan.load(plan.check_amount), variant));
  }
  if (Seconds(job.work / rate) > 2 * kLongestLaunch)
    return add_detail(result, job.size + " would take too long for one launch, and was not timed");

  const Seconds alone(job.work / side_rate(bench, job, variant));
  const Seconds whole(job.work / side_rate(bench, with_transfers(bench, job), variant, true));
  const Seconds reference = job.time_reference();
  result.metrics["speedup"] = reference / whole;
  if (!plan.load_image) {
    result.metrics["job_ms"] = whole / 1ms;
    return;
  }
  // The whole job includes the kernel, so a longer time for the kernel alone can only be noise.
  result.metrics["kernel_ms"] = std::min(alone, whole) / 1ms;
  result.metrics["frame_ms"] = whole / 1ms;
  result.metrics["reference_ms"] = reference / 1ms;
}

}  // namespace gpucensus
