// Draws the curve of a sustained load, one checked stretch for each point.
#include "probe/supervisor/sustain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probe/host/conditions.hpp"
#include "probe/supervisor/awake_clock.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

Result* choose_load(std::vector<Result>& results) {
  Result* chosen = nullptr;
  for (Result& result : results) {
    const bool suits = result.value && higher_is_better(find_workload(result.workload)->unit);
    if (suits && (chosen == nullptr || result.workload == "fp32")) chosen = &result;
  }
  return chosen;
}

// The median of the last fifth, over the highest point.
double sustained_ratio(const std::vector<SustainedPoint>& curve) {
  std::vector<double> last;
  for (std::size_t i = curve.size() * 4 / 5; i < curve.size(); ++i) last.push_back(curve[i].value);
  return std::round(1000 * median(last) / std::ranges::max(curve, {}, &SustainedPoint::value).value) / 1000;
}

}  // namespace

SustainedLoad::SustainedLoad(Workbench& bench, const WorkloadInfo& workload)
    : bench_(bench), workload_(workload), plan_(plan_for(workload, bench)), tuned_(tune(bench, plan_)) {}

Result SustainedLoad::run_for(Seconds duration) {
  const Seconds batch = std::min(duration / 4, kLongestLaunch);
  Seconds spent{};
  double launches = 0;
  for (int repeats = 1; spent < duration; repeats = repeats_to_fill(batch, spent / launches)) {
    spent += bench_.time(repeats, [&] { tuned_.problem.launch(tuned_.variant); }).host;
    launches += repeats;
  }
  check(bench_, tuned_.problem, tuned_.variant);
  Result result = result_for(workload_, Status::ok, {});
  result.value = significant(in_unit(workload_.unit, tuned_.problem.work * launches / spent.count()));
  return result;
}

void sustain(Device& device, Seconds duration, const StretchRunner& run, const Progress& progress) {
  constexpr std::size_t kFewestPoints = 3;
  Result* load = choose_load(device.results);
  if (load == nullptr) return;
  const WorkloadInfo& workload = *find_workload(load->workload);
  const Seconds stretch = duration / std::clamp(std::round(duration.count()), 10.0, 300.0);
  const Thermometer thermometer;

  Sustained sustained{load->workload, load->unit};
  std::optional<Seconds> start;
  for (Seconds done{}; done < duration || sustained.curve.size() < kFewestPoints;) {
    const std::string step =
        fmt::format("{:.0f}/{:.0f} s of {}", done.count(), duration.count(), workload.name);
    if (progress) progress(device, step, std::min(1.0, done / duration));
    const Result point = run(workload, stretch);
    if (!point.value) {
      const std::string detail =
          fmt::format("after {:.0f} s of sustained load: {}", done.count(), point.detail);
      device.sustained.reset();
      if (is_failure(point.status)) {
        *load = point;
        load->detail.clear();
      }
      return add_detail(*load, detail);
    }
    // The first stretch comes after the tuning, which is no part of the curve.
    if (!start) start = awake_time() - stretch;
    done = awake_time() - *start;
    sustained.curve.push_back({std::round(1000 * done.count()) / 1000, *point.value, thermometer.read()});
    sustained.ratio = sustained_ratio(sustained.curve);
    if (sustained.curve.size() >= kFewestPoints) device.sustained = sustained;
  }
}

}  // namespace gpucensus
