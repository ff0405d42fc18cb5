// Takes a workload's plan through the method of docs/method.md.
#include "probe/measure/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <thread>
#include <utility>

#include "probe/backends/driver_text.hpp"
#include "probe/measure/contention.hpp"
#include "probe/measure/first_launch.hpp"
#include "probe/measure/job.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kMainBudget = 80ms;
constexpr Seconds kSideBudget = 5ms;
constexpr std::size_t kLongestDetail = 1000;

void launch_afresh(Workbench& bench, const Problem& problem, const Variant& variant, int launches) {
  reset_outputs(problem, variant);
  bench.time(launches, [&] { problem.launch(variant); });
}

void verify(const Problem& problem, const Variant& variant) {
  try {
    problem.verify(variant);
  } catch (const Failure& failure) {
    if (failure.status() != Status::wrong) throw;
    throw Failure(Status::wrong, fmt::format("{} ({}; {})", failure.what(), problem.size, variant.name()));
  }
}

// Launches a variant for the first time, which is when some drivers compile it. False if that loses it.
bool survives_first_launch(Workbench& bench, const Problem& problem, const Variant& variant) {
  if (variant.kernel == nullptr) return true;
  reset_outputs(problem, variant);
  const std::string step = "first launch of " + variant.form;
  const auto launch = [&] {
    const FirstLaunchScope first(bench);
    bench.time(1, [&] { problem.launch(variant); });
  };
  BuildRecord& record = bench.build_record(variant.file);
  if (!variant.tuned) {
    record.run_plain_step(step, launch);
    return true;
  }
  const BuildOutcome outcome = record.run_tuned_step(step, launch);
  record.note_loss(variant.form, outcome);
  return outcome.built;
}

// The variants that build in time, each checked in full at the small size.
std::vector<Variant> checked_variants(Workbench& bench, const Plan& plan) {
  const Problem problem = plan.load(plan.check_amount);
  std::map<std::string, bool> form_survives;
  std::vector<Variant> variants;
  for (const Variant& variant : plan.variants) {
    const auto [survives, is_new] = form_survives.try_emplace(variant.form);
    if (is_new) survives->second = survives_first_launch(bench, problem, variant);
    if (!survives->second) continue;
    if (!is_new || variant.kernel == nullptr) launch_afresh(bench, problem, variant, 1);
    verify(problem, variant);
    variants.push_back(variant);
  }
  require_some(variants);
  return variants;
}

Tuned tune_among(Workbench& bench, const Plan& plan, const std::vector<Variant>& variants) {
  bench.measure_round_trip();
  Problem problem;
  Trials trials{bench.round_trip()};
  trials.run = [&](const Variant& variant, int repeats) {
    return time_batch(bench, problem, variant, repeats);
  };
  trials.load = [&, last = std::size_t{0}](std::size_t amount, const Variant& variant) mutable {
    problem = {};  // frees its memory for the next
    // A smaller amount follows a lack of memory, and the idle buffers may be the ones that found none.
    if (amount < std::exchange(last, amount)) bench.buffers().release_idle();
    problem = plan.load(amount);
    trials.run(variant, 1);  // the first launch pays for fresh pages
    return problem.work;
  };
  trials.warm_up = [&](const Variant& variant, Seconds launch_time) {
    bench.warm_up(launch_time, [&] { problem.launch(variant); });
  };
  trials.check = [&](const Variant& variant) { check(bench, problem, variant); };
  Choice choice = choose(variants, plan.sizing, trials);
  if (plan.has_chosen_size) {
    // The search stopped at a size that is safe for every shape. Only the winner runs at the user's size.
    if (choice.fit.amount != plan.sizing.largest) trials.load(plan.sizing.largest, choice.variant);
    choice.fit.amount = plan.sizing.largest;
    choice.fit.shortened = false;
  }
  return {std::move(choice), std::move(problem)};
}

void mark_shortened(Result& result, const std::string& why) {
  if (result.sizing != SizingKind::chosen) result.sizing = SizingKind::shortened;
  add_detail(result, "shortened: " + why);
}

Result main_figure(const WorkloadInfo& workload, const Plan& plan, Tuned& tuned, const Estimate& estimate) {
  const double rate = tuned.problem.work / estimate.time.count();
  Result result = result_for(workload, Status::ok, plan.note);
  result.value = significant(in_unit(workload.unit, rate));
  result.variant = tuned.variant.name();
  result.size = tuned.problem.size;
  if (plan.has_chosen_size) {
    result.sizing = SizingKind::chosen;
    add_detail(result, "timed at --size " + result.size);
  }
  if (tuned.fit.shortened)
    mark_shortened(result, "timed at " + result.size + ", the most that fits the device's pace and memory");
  add_estimate(result, estimate);
  if (!tuned.variant.metric.empty()) tuned.rates[tuned.variant.metric] = rate;
  for (const auto& [name, its_rate] : tuned.rates) result.metrics[name] = in_unit(workload.unit, its_rate);
  if (plan.ceiling) result.metrics["share_of_limit"] = rate / *plan.ceiling;
  return result;
}

// Everything that other programs could spoil: the choice of size and variant, and every figure.
Result measure_once(Workbench& bench, const WorkloadInfo& workload, const Plan& plan,
                    const std::vector<Variant>& variants) {
  const CoreWatch whole;
  Tuned tuned = tune_among(bench, plan, variants);
  const CoreWatch timing;
  const Estimate estimate = time_checked(bench, tuned.problem, tuned.variant, kMainBudget, plan.host_timed);
  const CoreUse timing_use = timing.so_far();
  Result result = main_figure(workload, plan, tuned, estimate);
  const double rate = tuned.problem.work / estimate.time.count();

  tuned.problem = {};
  try {
    if (plan.annotate) plan.annotate(tuned.variant, tuned.fit.amount, result);
    if (plan.load_job) add_job_figures(bench, plan, tuned.variant, rate, result);
  } catch (const OutOfMemory&) {
    add_detail(result, "there was no memory for the side figures");
  }
  result.disturbed = cores_were_contended(whole.so_far(), timing_use) || gpu_is_shared(bench);
  return result;
}

// Any shape that was lost might have been the fastest.
void add_losses(const BuildRecord& record, Result& result) {
  if (record.ran_out_of_time())
    mark_shortened(result, "a tuned shape was left out, because building it took too long or crashed");
  for (const std::string& loss : record.losses()) mark_shortened(result, loss);
}

void add_build_figures(Workbench& bench, const Plan& plan, Result& result) {
  result.metrics["build_ms"] = bench.build_record(result.workload).time() / 1ms;
  std::set<std::string> files{result.workload};
  for (const Variant& variant : plan.variants) files.insert(variant.file);  // the transfers borrow a kernel
  for (const std::string& file : files) add_losses(bench.build_record(file), result);
}

}  // namespace

void reset_outputs(const Problem& problem, const Variant& variant) {
  if (problem.reset) return problem.reset(variant);
  for (const DeviceBytes& output : problem.outputs) output.poison();
}

void check(Workbench& bench, const Problem& problem, const Variant& variant, int launches) {
  launch_afresh(bench, problem, variant, launches);
  verify(problem, variant);
}

Tuned tune(Workbench& bench, const Plan& plan) {
  return tune_among(bench, plan, checked_variants(bench, plan));
}

Timing time_batch(Workbench& bench, const Problem& problem, const Variant& variant, int repeats) {
  const Seconds overhead = problem.launch_empty
                               ? bench.time(repeats, [&] { problem.launch_empty(variant); }).host
                               : bench.round_trip();
  Timing timing = bench.time(repeats, [&] { problem.launch(variant); });
  timing.overhead = overhead;
  return timing;
}

Estimate time_checked(Workbench& bench, const Problem& problem, const Variant& variant, Seconds budget,
                      bool host_timed) {
  const Estimate estimate = sample([&](int repeats) { return time_batch(bench, problem, variant, repeats); },
                                   {bench.round_trip(), budget, host_timed});
  // The check comes afterwards, since a GPU that was reset on the way goes on to report launches as done.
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

void add_estimate(Result& result, const Estimate& estimate) {
  result.noise = std::round(estimate.noise * 1e4) / 1e4;
  result.samples = estimate.samples;
  result.timer = estimate.timer;
  if (estimate.shortened) mark_shortened(result, fmt::format("{} samples", estimate.samples));
}

Result retry_while_disturbed(Workbench& bench, const std::function<Result()>& take_figure) {
  constexpr int kRetries = 2;
  constexpr Seconds kPause = 100ms;
  Result result = take_figure();
  for (int retry = 0; result.disturbed && retry < kRetries && !bench.contention_persists; ++retry) {
    std::this_thread::sleep_for(kPause);
    result = take_figure();
  }
  bench.contention_persists = result.disturbed;
  return result;
}

Result measure(Workbench& bench, const WorkloadInfo& workload, const Plan& plan) {
  const std::vector<Variant> variants = checked_variants(bench, plan);
  Result result = retry_while_disturbed(bench, [&] { return measure_once(bench, workload, plan, variants); });
  add_build_figures(bench, plan, result);
  for (auto& [name, value] : result.metrics) value = significant(value);
  return result;
}

Result result_for(const WorkloadInfo& workload, Status status, std::string_view detail) {
  return {.workload = std::string(workload.name),
          .revision = workload.revision,
          .status = status,
          .unit = std::string(name_of(workload.unit)),
          .detail = driver_text(detail, kLongestDetail)};
}

void add_detail(Result& result, std::string_view detail) {
  result.detail =
      driver_text(result.detail.append(result.detail.empty() ? "" : "; ").append(detail), kLongestDetail);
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
