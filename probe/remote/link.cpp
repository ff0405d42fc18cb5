// Turns a remote command's failure into an error.
#include "probe/remote/link.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "probe/supervisor/interrupt.hpp"
#include "schema/text.hpp"

namespace gpucensus {

std::string Link::require(const Invocation& invocation, std::string_view purpose) const {
  Finished finished = run_program(invocation);
  if (interrupted()) throw Interrupted();
  if (finished.code == 0) return std::move(finished.output);
  const std::string cause = fault(finished);
  throw std::runtime_error(
      fmt::format("cannot {}: {}", purpose, cause.empty() ? error_text(finished) : cause));
}

std::string error_text(const Finished& finished) {
  constexpr std::ptrdiff_t kMostLines = 2;
  const std::vector<std::string_view> lines = split(finished.messages, "\n");
  if (lines.empty()) return fmt::format("exit code {}", finished.code);
  return fmt::format("{}",
                     fmt::join(lines.end() - std::min(std::ssize(lines), kMostLines), lines.end(), "; "));
}

}  // namespace gpucensus
