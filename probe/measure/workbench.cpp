// Budgets a device's memory, builds its programs and keeps track of how warm it is.
#include "probe/measure/workbench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "probe/host/memory.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

using namespace std::chrono_literals;

constexpr Seconds kGpuRamp = 400ms;
constexpr Seconds kCpuRamp = 50ms;

std::size_t array_budget(const Limits& limits) {
  constexpr std::uint64_t kEverUseful = std::uint64_t{1} << 30;
  constexpr std::uint64_t kForCompiler = std::uint64_t{384} << 20;  // matters on a small device
  const std::uint64_t spare = limits.memory_bytes - std::min(kForCompiler, limits.memory_bytes / 2);
  std::uint64_t bytes = std::min({kEverUseful, limits.allocation_bytes, spare / 24});
  if (limits.shares_host_memory) bytes = std::min(bytes, available_host_bytes() / 12);
  if (sizeof(void*) == 4) bytes = std::min(bytes, kEverUseful / 8);
  return static_cast<std::size_t>(std::bit_floor(bytes));
}

}  // namespace

Workbench::Workbench(std::unique_ptr<Session> session, const Limits& limits, const Settings& settings)
    : session_(std::move(session)),
      limits_(limits),
      settings_(settings),
      array_budget_bytes_(array_budget(limits)),
      buffers_(*session_, array_budget_bytes_ / 2 * 7),
      warm_up_owed_(limits.is_cpu ? kCpuRamp : kGpuRamp) {}

std::string Workbench::source(const std::string& name) const {
  return assemble_source(settings_.files, limits_.api, name);
}

Program& Workbench::program(const std::string& name, const std::string& defines,
                            const std::vector<Extent>& shapes) {
  std::string key = name + " " + defines;
  for (const Extent shape : shapes) key += fmt::format(" {}x{}", shape.x, shape.y);
  std::unique_ptr<Program>& built = programs_[key];
  if (built) return *built;
  ProgramSource source{
      name,
      with_shapes(this->source(name), shapes),
      {fmt::format("IS_CPU={:d}", limits_.takes_cpu_shapes()),
       fmt::format("NVIDIA_ARCH={}", limits_.nvidia_arch), fmt::format("LOCAL_BYTES={}", limits_.local_bytes),
       fmt::format("HAS_DOT={:d}", limits_.advertises_dot)}};
  for (const std::string_view define : split(defines, " ")) source.defines.emplace_back(define);
  const Clock::time_point start = Clock::now();
  built = session_->build(source);
  build_time_ += Clock::now() - start;
  return *built;
}

BuildRecord& Workbench::build_record(const std::string& name) {
  return build_records_.try_emplace(name, name, settings_.tuned_build_budget).first->second;
}

PinnedMemory& Workbench::pinned(std::size_t size_bytes) {
  if (!pinned_ || pinned_->bytes().size() < size_bytes) {
    pinned_.reset();
    pinned_ = session_->allocate_pinned(size_bytes);
  }
  return *pinned_;
}

Timing Workbench::time(int repeats, const std::function<void()>& step) {
  session_->finish();
  const Clock::time_point start = Clock::now();
  const std::optional<Seconds> device = session_->run_timed(repeats, step);
  const Clock::time_point end = Clock::now();
  // Work pays off the warm-up, and a pause adds half its length to it.
  const Seconds ramp = limits_.is_cpu ? kCpuRamp : kGpuRamp;
  warm_up_owed_ = std::max<Seconds>(
      Seconds(0), std::min(ramp, warm_up_owed_ + Seconds(start - last_busy_) / 2) - (end - start));
  last_busy_ = end;
  return {end - start, device};
}

Seconds Workbench::round_trip() {
  if (!round_trip_) measure_round_trip();
  return *round_trip_;
}

void Workbench::measure_round_trip() {
  // A copy is queued as a launch is, so each timing holds exactly one wait.
  std::array<std::byte, 4> word{};
  const auto buffer = session_->allocate(2 * word.size());
  session_->write(*buffer, 0, word);
  std::vector<double> seconds(7);
  for (double& one : seconds)
    one = time(1, [&] { session_->copy(*buffer, word.size(), word.size()); }).host.count();
  round_trip_ = Seconds(median(seconds));
}

void Workbench::warm_up(Seconds step_time, const std::function<void()>& step) {
  while (warm_up_owed_ > step_time)
    time(repeats_to_fill(std::min<Seconds>(warm_up_owed_, 10ms), step_time), step);
}

}  // namespace gpucensus
