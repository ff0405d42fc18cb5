// Fills device memory without a kernel, and chooses what to check.
#include "probe/measure/device_array.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "probe/measure/random.hpp"

namespace gpucensus {

std::vector<ElementRun> runs_to_check(const Settings& settings, std::size_t count, std::size_t cost) {
  constexpr std::size_t kAllUpTo = 32768;
  constexpr std::size_t kRuns = 64;
  const std::size_t length = 96 / cost;
  if (count <= kAllUpTo / cost || settings.check_everything) return {{0, count}};
  // Each of kRuns equal parts has a run at a random place, so that a fault with a regular stride is found.
  Random random(count);
  const std::size_t part = (count - length) / kRuns;
  std::vector<ElementRun> runs{{0, length}, {count - length, length}};
  for (std::size_t i = 0; i < kRuns; ++i) runs.push_back({i * part + random.below(part), length});
  return runs;
}

void fail_wrong(const std::string& where, double got, double expected) {
  throw Failure(Status::wrong, fmt::format("{} is {:.10g}, not {:.10g}", where, got, expected));
}

void DeviceBytes::fill_bytes(std::span<const std::byte> period) const {
  if (size_bytes_ == 0) return;
  // Start from enough periods that the doubling takes few calls.
  constexpr std::size_t kFirstUpload = std::size_t{1} << 16;
  std::vector<std::byte> several;
  if (period.size() < std::min(size_bytes_, kFirstUpload)) {
    several.assign(period.begin(), period.end());
    while (several.size() < std::min(size_bytes_, kFirstUpload)) {
      several.resize(2 * several.size());
      std::copy_n(several.begin(), several.size() / 2, several.begin() + std::ssize(several) / 2);
    }
    period = several;
  }
  Session& session = bench_->session();
  session.write(*buffer_, 0, period.first(std::min(period.size(), size_bytes_)));
  for (std::size_t done = period.size(); done < size_bytes_; done *= 2) {
    session.copy(*buffer_, done, std::min(done, size_bytes_ - done));
  }
}

void DeviceBytes::poison() const { fill_bytes({&kPoison, 1}); }

}  // namespace gpucensus
