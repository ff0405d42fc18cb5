// Reads the kernel's scheduling counters, and looks for a GPU's time slices.
#include "probe/measure/contention.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <sstream>

#include "probe/measure/device_array.hpp"
#include "probe/measure/variants.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

// The time that our cores have spent idle or on the process. Android does not let an app read it.
std::optional<Seconds> idle_or_own_time(pid_t process) {
  clockid_t clock{};
  cpu_set_t ours;
  timespec own{};
  std::ifstream counters("/proc/stat");
  if (!counters || sched_getaffinity(0, sizeof ours, &ours) != 0) return std::nullopt;
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &own) != 0) return std::nullopt;
  double idle_ticks = 0;
  for (std::string line; std::getline(counters, line) && line.starts_with("cpu");) {
    if (line.starts_with("cpu ")) continue;  // the sum over all cores
    std::istringstream fields(line.substr(3));
    std::size_t core = 0;
    std::uint64_t busy = 0;
    std::uint64_t idle = 0;
    std::uint64_t waiting_for_disk = 0;
    fields >> core >> busy >> busy >> busy >> idle >> waiting_for_disk;
    if (core < CPU_SETSIZE && CPU_ISSET(core, &ours))
      idle_ticks += static_cast<double>(idle + waiting_for_disk);
  }
  return Seconds(idle_ticks / static_cast<double>(sysconf(_SC_CLK_TCK))) + std::chrono::seconds(own.tv_sec) +
         std::chrono::nanoseconds(own.tv_nsec);
}

}  // namespace

CoreWatch::CoreWatch(pid_t process)
    : process_(process),
      wait_(process),
      start_(std::chrono::steady_clock::now()),
      idle_or_own_(idle_or_own_time(process)) {}

CoreUse CoreWatch::so_far() const {
  const Seconds elapsed = std::chrono::steady_clock::now() - start_;
  const std::optional<Seconds> idle_or_own = idle_or_own_time(process_);
  const Seconds waited = wait_.longest();
  // Without the counters, a thread's wait is put down to other programs.
  if (!idle_or_own || !idle_or_own_) return {elapsed, waited, waited};
  return {elapsed, waited, static_cast<double>(usable_cores()) * elapsed - (*idle_or_own - *idle_or_own_)};
}

bool cores_were_contended(const CoreUse& whole, const CoreUse& timing) {
  constexpr double kTolerableShare = 0.1;
  constexpr Seconds kCounterError = 20ms;  // idle time is counted in steps of 10 ms
  // Our threads also wait for each other, so a wait counts only as far as other programs were running.
  const auto contended = [&](const CoreUse& use) {
    return std::min(use.waited, whole.others - kCounterError) > kTolerableShare * use.elapsed;
  };
  return contended(whole) || contended(timing);
}

bool timeout_was_disturbed(const CoreUse& use) {
  constexpr double kDisturbingShare = 0.25;
  return std::min(use.waited, use.others) > kDisturbingShare * use.elapsed;
}

bool is_time_sliced(const std::function<Timing(int rounds)>& time_loop) {
  constexpr Seconds kSeveralSlices = 10ms;
  constexpr int kLongOverShort = 32;
  constexpr int kFewestRounds = 1 << 12;
  constexpr int kMostRounds = 1 << 24;
  constexpr double kSlowdown = 1.5;  // one rival that never pauses makes it 2
  const auto device_time = [&](int rounds) {
    std::vector<double> seconds(3);
    for (double& one : seconds) one = time_loop(rounds).device.value_or(0s).count();
    return Seconds(median(seconds));
  };
  // The host's clock sizes the long launch. Of the device's, which may be false, only a ratio is used.
  int long_rounds = kFewestRounds;
  time_loop(long_rounds);  // some drivers compile at the first launch
  while (time_loop(long_rounds).work() < kSeveralSlices && long_rounds < kMostRounds) long_rounds *= 2;
  const Seconds brief = device_time(long_rounds / kLongOverShort);
  return brief > 0s && device_time(long_rounds) > kSlowdown * kLongOverShort * brief;
}

bool gpu_is_shared(Workbench& bench) {
  constexpr Seconds kPromptReply = 300us;
  if (bench.limits().is_cpu || bench.round_trip() < kPromptReply) return false;
  try {
    const Variant loop = variants_of(bench, "busy_loop", {{{1}}, {1}}).front();
    const DeviceArray<std::uint32_t> word(bench, 1, {1});
    return is_time_sliced([&](int rounds) {
      Timing timing = bench.time(1, [&] { launch_line(bench, loop, 1, {word.buffer(), rounds}); });
      timing.overhead = bench.round_trip();
      return timing;
    });
  } catch (const Failure&) {
    return false;  // the workload's own checks have passed, and this is no part of them
  }
}

}  // namespace gpucensus
