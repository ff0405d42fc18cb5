// stability: each of many launches must run once, whole and in order.
#include <fmt/core.h>

#include <algorithm>

#include "probe/measure/first_launch.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kMarkedLaunches = 1024;
constexpr std::size_t kMarkItems = 16;
constexpr std::size_t kMarkGroup = 4;  // so that a launch has several groups

void check_marks(Workbench& bench, const Variant& kernel) {
  constexpr std::size_t kLongestQueue = 256;
  constexpr std::uint32_t kNoMark = ~0U;
  const DeviceArray<std::uint32_t> turns(bench, kMarkItems, {0});
  const DeviceArray<std::uint32_t> marks(bench, kMarkedLaunches * kMarkItems, {kNoMark});
  // The queues grow from one launch, since a driver may lose work at either end of a queue or in a full one.
  std::size_t launched = 0;
  for (std::size_t queue = 1; launched < kMarkedLaunches; queue = std::min(2 * queue, kLongestQueue)) {
    std::optional<FirstLaunchScope> first;
    if (launched == 0) first.emplace(bench);
    bench.session().run_timed(static_cast<int>(std::min(queue, kMarkedLaunches - launched)), [&] {
      launch_line(bench, kernel, kMarkItems,
                  {turns.buffer(), marks.buffer(), u32(launched++), u32(kMarkItems)});
    });
  }

  const std::vector<std::uint32_t> found = read_all(marks);
  std::size_t lost = 0;
  for (std::size_t launch = 0; launch < kMarkedLaunches; ++launch) {
    if (std::ranges::count(std::span(found).subspan(launch * kMarkItems, kMarkItems), kNoMark) != 0) ++lost;
  }
  if (lost != 0) {
    throw Failure(Status::wrong, fmt::format("{} of {} launches left some or all of their work undone", lost,
                                             kMarkedLaunches));
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (const std::uint32_t launch = u32(i / kMarkItems); found[i] != (launch << 16 | launch)) {
      throw Failure(Status::wrong, fmt::format("launch {} of {} did not run once and in its turn", launch + 1,
                                               kMarkedLaunches));
    }
  }
}

}  // namespace

Check plan_stability(Workbench& bench) {
  const Variant kernel = entry_point(bench, check_program(bench, "stability"), "leave_mark", kMarkGroup);
  return [&bench, kernel](Result&) { check_marks(bench, kernel); };
}

}  // namespace gpucensus
