// Takes a workload's plan through the method of docs/method.md.
#include "probe/measure/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probe/backends/driver_text.hpp"
#include "probe/measure/search.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kMainBudget = 80ms;
constexpr Seconds kSideBudget = 5ms;

// A first idea of one step's time, from the host's timer. Repeats a short step, so that the round trip
// does not pass for work.
Seconds rough_time(Workbench& bench, const std::function<void()>& step) {
  const Seconds once = bench.time(1, step).host;
  const int repeats = repeats_to_fill(batch_length(bench.round_trip()) / 3, once);
  return repeats == 1 ? once : bench.time(repeats, step).host / repeats;
}

Estimate time_step(Workbench& bench, const std::function<void()>& step, Seconds budget, bool host_timed) {
  return sample([&](int repeats) { return bench.time(repeats, step); },
                {rough_time(bench, step), bench.round_trip(), budget, host_timed});
}

// Uploads from, and downloads to, pinned memory, as a program that cares for its frame time would.
Seconds time_with_transfers(Workbench& bench, const Problem& job, const Variant& variant) {
  std::size_t total = 0;
  for (const auto* arrays : {&job.inputs, &job.outputs}) {
    for (const DeviceBytes& array : *arrays) total += array.size_bytes();
  }
  const std::span<std::byte> host = bench.pinned(total).bytes();
  Session& session = bench.session();
  const auto transfer = [&](const std::vector<DeviceBytes>& arrays, std::size_t offset, Access access) {
    for (const DeviceBytes& array : arrays) {
      const std::span<std::byte> part = host.subspan(offset, array.size_bytes());
      access == Access::write ? session.write(*array.buffer(), 0, part)
                              : session.read(*array.buffer(), 0, part);
      offset += part.size();
    }
    return offset;
  };
  transfer(job.inputs, 0, Access::read);
  const auto step = [&] {
    const std::size_t end = transfer(job.inputs, 0, Access::write);
    job.launch(variant);
    transfer(job.outputs, end, Access::read);
  };
  return time_step(bench, step, kSideBudget, true).time;
}

void add_job_figures(Workbench& bench, const Plan& plan, const Tuned& tuned, double rate, Result& result) {
  const Problem job = plan.load_job();
  if (plan.load_image && bench.settings().image_size) {
    // The rate at a tiny --size is that of launching, and tells nothing of a frame.
    const Problem small = plan.load(plan.check_amount);
    rate = std::max(rate, side_rate(bench, small, tuned.variant));
  }
  if (Seconds(job.work / rate) > 2 * kLongestLaunch) {
    add_detail(result,
               fmt::format("shortened: {} would take too long for one launch, and was not timed", job.size));
    return;
  }
  const Seconds alone = time_checked(bench, job, tuned.variant, kSideBudget).time;
  const Seconds whole = time_with_transfers(bench, job, tuned.variant);
  const Seconds reference = job.time_reference();
  result.metrics["speedup"] = reference / whole;
  if (plan.load_image) {
    result.metrics["kernel_ms"] = alone / 1ms;
    result.metrics["frame_ms"] = whole / 1ms;
    result.metrics["reference_ms"] = reference / 1ms;
  }
}

}  // namespace

void check(Workbench& bench, const Problem& problem, const Variant& variant, int launches) {
  if (problem.reset) {
    problem.reset(variant);
  } else {
    for (const DeviceBytes& output : problem.outputs) output.poison();
  }
  bench.time(launches, [&] { problem.launch(variant); });
  try {
    problem.verify(variant);
  } catch (const Failure& failure) {
    if (failure.status() != Status::wrong) throw;
    throw Failure(Status::wrong, fmt::format("{} ({}; {})", failure.what(), problem.size, variant.name()));
  }
}

Tuned tune(Workbench& bench, const Plan& plan) {
  Tuned tuned{plan.variants.front(), plan.load(plan.check_amount)};
  for (const Variant& variant : plan.variants) check(bench, tuned.problem, variant);

  const auto step = [&] { tuned.problem.launch(tuned.variant); };
  std::size_t loaded = 0;
  std::size_t tried = 0;
  const auto time_at = [&](std::size_t amount) {
    if (amount != loaded) {
      loaded = 0;
      tuned.problem = {};                                  // its memory is wanted for the next
      if (amount < tried) bench.buffers().release_idle();  // they may be the ones that found no memory
      tried = amount;
      tuned.problem = plan.load(amount);
      bench.time(1, step);  // the first launch pays for fresh pages
      loaded = amount;
    }
    return bench.time(1, step).host;
  };
  tuned.fit = fit(plan.sizing, plan.sizing.smallest, time_at);
  const Seconds step_time = rough_time(bench, step);
  bench.warm_up(step_time, step);

  const int repeats = repeats_to_fill(batch_length(bench.round_trip()) / 2, step_time);
  const Search found = search(plan.variants, [&](const Variant& variant) {
    return bench.time(repeats, [&] { tuned.problem.launch(variant); }).host / repeats;
  });
  for (std::size_t i = 0; i < plan.variants.size(); ++i) {
    if (plan.variants[i].metric.empty() || !found.times[i]) continue;
    if (i != found.best) check(bench, tuned.problem, plan.variants[i]);  // its rate is reported too
    double& rate = tuned.rates[plan.variants[i].metric];
    rate = std::max(rate, tuned.problem.work / found.times[i]->count());
  }
  // The winner, on a device that is now warm, may call for a larger size.
  tuned.variant = plan.variants[found.best];
  if (!tuned.fit.shortened || found.best != 0) tuned.fit = fit(plan.sizing, loaded, time_at);
  return tuned;
}

Estimate time_checked(Workbench& bench, const Problem& problem, const Variant& variant, Seconds budget,
                      bool host_timed) {
  const Estimate estimate = time_step(bench, [&] { problem.launch(variant); }, budget, host_timed);
  // Afterwards, since a GPU that was reset on the way goes on to report launches as done.
  check(bench, problem, variant);
  return estimate;
}

double side_rate(Workbench& bench, const Problem& problem, const Variant& variant, bool host_timed) {
  return problem.work / time_checked(bench, problem, variant, kSideBudget, host_timed).time.count();
}

double significant(double value) { return parse_decimal(fmt::format("{:.5g}", value)).value_or(value); }

double in_unit(Unit unit, double rate) {
  if (unit == Unit::microseconds) return 1e6 / rate;
  return rate / (unit == Unit::megapixels || unit == Unit::megaitems ? 1e6 : 1e9);
}

Result measure(Workbench& bench, const WorkloadInfo& workload, const Plan& plan) {
  Tuned tuned = tune(bench, plan);
  const Estimate estimate = time_checked(bench, tuned.problem, tuned.variant, kMainBudget, plan.host_timed);
  const double rate = tuned.problem.work / estimate.time.count();

  Result result = result_for(workload, Status::ok, plan.note);
  result.value = significant(in_unit(workload.unit, rate));
  result.noise = std::round(estimate.noise * 1e4) / 1e4;
  result.samples = estimate.samples;
  result.timer = estimate.timer;
  result.variant = tuned.variant.name();
  result.size = tuned.problem.size;
  if (plan.load_image && bench.settings().image_size) {
    result.sizing = SizingKind::chosen;
    add_detail(result, "timed at --size " + result.size);
  }
  if (tuned.fit.shortened)
    add_detail(result,
               "shortened: timed at " + result.size + ", the most that fits the device's pace and memory");
  if (estimate.shortened) add_detail(result, fmt::format("shortened: {} samples", estimate.samples));
  if (!tuned.variant.metric.empty()) tuned.rates[tuned.variant.metric] = rate;
  for (const auto& [name, its_rate] : tuned.rates) result.metrics[name] = in_unit(workload.unit, its_rate);
  if (plan.ceiling) result.metrics["share_of_limit"] = rate / *plan.ceiling;

  tuned.problem = {};
  try {
    if (plan.annotate) plan.annotate(tuned.variant, tuned.fit.amount, result);
    if (plan.load_job) add_job_figures(bench, plan, tuned, rate, result);
  } catch (const OutOfMemory&) {
    add_detail(result, "shortened: no memory for the side figures");
  }
  for (auto& [name, value] : result.metrics) value = significant(value);
  return result;
}

Result result_for(const WorkloadInfo& workload, Status status, std::string_view detail) {
  constexpr std::size_t kLongestDetail = 1000;
  return {.workload = std::string(workload.name),
          .revision = workload.revision,
          .status = status,
          .unit = std::string(name_of(workload.unit)),
          .detail = driver_text(detail, kLongestDetail)};
}

void add_detail(Result& result, std::string_view detail) {
  result.detail.append(result.detail.empty() ? "" : "; ").append(detail);
}

Seconds time_in_parts(std::size_t parts, const std::function<void(std::size_t)>& part) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t done = 1;; ++done) {
    part(done - 1);
    const Seconds spent = std::chrono::steady_clock::now() - start;
    if (done == parts || spent > 3ms) return spent * parts / done;
  }
}

}  // namespace gpucensus
