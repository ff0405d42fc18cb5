// Draws the lines of progress.
#include "probe/cli/progress.hpp"

#include <fmt/format.h>

#include "probe/cli/report_view.hpp"
#include "probe/cli/terminal.hpp"

namespace gpucensus {
namespace {

constexpr const char* kClearBelow = "\r\x1b[J";

}  // namespace

ProgressBoard::ProgressBoard(std::size_t line_count) : rewrites_(is_terminal(stderr)), lines_(line_count) {}

ProgressBoard::~ProgressBoard() {
  if (rewrites_) std::fputs(kClearBelow, stderr);
}

void ProgressBoard::show(std::size_t line, std::string_view text) const {
  const std::scoped_lock lock(mutex_);
  lines_[line] = printable(text);
  // Wrapping is off meanwhile, so that a narrow terminal cuts the lines. The cursor rests on the first.
  const std::string up = lines_.size() > 1 ? fmt::format("\x1b[{}A", lines_.size() - 1) : "";
  const std::string drawn =
      rewrites_ ? fmt::format("{}\x1b[?7l{}\x1b[?7h{}", kClearBelow, fmt::join(lines_, "\n"), up)
                : lines_[line] + '\n';
  std::fputs(drawn.c_str(), stderr);
}

void ProgressLine::operator()(const Device& device, std::string_view step, double share_done) const {
  constexpr std::size_t kBarWidth = 16;
  const std::string bar =
      fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(share_done * kBarWidth), '#'), kBarWidth);
  board_.show(0, fmt::format("{}{} on {} ({})", board_.rewrites() ? bar : "", step, device.name,
                             api_title(device.api)));
}

}  // namespace gpucensus
