// Draws the progress line.
#include "probe/cli/progress.hpp"

#include <fmt/core.h>

#include "probe/cli/report_view.hpp"
#include "probe/cli/terminal.hpp"

namespace gpucensus {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine() : rewrites_(is_terminal(stderr)) {}

ProgressLine::~ProgressLine() {
  if (rewrites_) std::fputs(kClearLine, stderr);
}

void ProgressLine::operator()(const Device& device, const WorkloadInfo& workload,
                              std::size_t workload_count) const {
  constexpr std::size_t kBarWidth = 16;
  const std::size_t done = device.results.size();
  const std::string step = fmt::format("{}/{} {} on {} ({})", done + 1, workload_count, workload.name,
                                       printable(device.name), api_title(device.api));
  // Wrapping is off meanwhile, so that a narrow terminal cuts the line.
  const std::string line =
      rewrites_ ? fmt::format("{}\x1b[?7l[{:<{}}] {}\x1b[?7h", kClearLine,
                              std::string(done * kBarWidth / workload_count, '#'), kBarWidth, step)
                : step + '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace gpucensus
