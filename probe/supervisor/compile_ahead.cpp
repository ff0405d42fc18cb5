// Shares the workloads out among as many compilers as the cores and the memory allow.
#include "probe/supervisor/compile_ahead.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <list>

#include "probe/host/memory.hpp"
#include "probe/host/resources.hpp"
#include "probe/supervisor/awake_clock.hpp"
#include "probe/workloads/plans.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using Counter = std::atomic<std::size_t>;

constexpr std::uint64_t kBytesPerCompiler = std::uint64_t{1} << 30;  // a context takes up to half of that

std::size_t compiler_count(const Device& device, std::size_t workloads) {
  constexpr std::uint64_t kMostUseful = 8;  // drivers open contexts one at a time
  if (is_small(device)) return 0;
  const std::uint64_t wanted = parse_integer(environment("GPUCENSUS_COMPILERS"))
                                   .value_or(std::min<std::uint64_t>(kMostUseful, usable_cores()));
  return static_cast<std::size_t>(
      std::min<std::uint64_t>({wanted, workloads / 2, available_host_bytes() / kBytesPerCompiler,
                               *device.memory_bytes / kBytesPerCompiler}));
}

void compile(const FoundDevice& found, std::span<const WorkloadInfo* const> workloads,
             const Settings& settings, Counter& next) {
  found.worker->worker_environment().apply();
  const std::unique_ptr<Backend> backend = load_driver(found.worker->driver());
  if (!backend || found.index >= backend->devices().size()) return;
  Workbench bench(backend->open(found.index), limits_of(found.device), settings);
  for (std::size_t mine = 0; (mine = next++) < workloads.size();) {
    try {
      build_workload(bench, *workloads[mine]);
    } catch (const Failure&) {
      continue;  // the failure is recorded when the workload itself runs
    }
  }
  _exit(0);  // releasing everything would only take time
}

}  // namespace

bool is_small(const Device& device) {
  const Limits limits = limits_of(device);
  return limits.is_cpu || limits.shares_host_memory || limits.memory_bytes < 3 * kBytesPerCompiler;
}

void compile_ahead(const FoundDevice& found, std::span<const WorkloadInfo* const> workloads,
                   const Settings& settings, Seconds timeout) {
  constexpr Seconds kLongestWait = std::chrono::seconds(15);
  const std::size_t count = compiler_count(found.device, workloads.size());
  if (count < 2) return;
  void* page = mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return;
  const std::shared_ptr<Counter> next(new (page) Counter(0),
                                      [](Counter* at) { munmap(at, sizeof(Counter)); });

  const Seconds due = awake_time() + std::min(timeout, kLongestWait);
  std::list<WorkerProcess> compilers;
  while (compilers.size() < count) {
    compilers.emplace_back([&](const Channel&) { compile(found, workloads, settings, *next); });
  }
  for (WorkerProcess& compiler : compilers) {
    compiler.wait_until(due);  // they send nothing, so this waits for the end
    compiler.kill();
  }
}

}  // namespace gpucensus
