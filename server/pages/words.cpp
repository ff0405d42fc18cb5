// The wording that pages add to what they share with the terminal.
#include "server/pages/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "schema/display.hpp"

namespace gpucensus::pages {

std::string_view word(std::string_view name) {
  if (const auto api = from_name<Api>(name)) return api_title(*api);
  if (const auto type = from_name<DeviceType>(name)) return type_title(*type);
  if (const auto status = from_name<Status>(name)) return status_words(*status);
  if (name == "none") return "no runtime";
  return name == "us" ? "µs" : name;
}

// Only all is 100%, and only nothing is 0%.
std::string percent(double share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  const bool near_an_end = (share > 0 && share < 0.0995) || (share > 0.99 && share < 1);
  return fmt::format("{:.{}f}%", 100 * share, near_an_end ? 1 : 0);
}

std::string spread(double share) {
  return share > 0 && share < 0.001 ? fmt::format("±{:.2f}%", std::max(0.01, 100 * share))
                                    : "±" + percent(share);
}

std::string count(double number) { return number < 1000 ? fmt::format("{}", number) : format_figure(number); }

std::string dispute_counts(const Outcome& outcome) {
  std::vector<std::string> parts;
  if (outcome.failed > 0)
    parts.push_back(fmt::format("{} of {} votes failed", outcome.failed, outcome.votes()));
  if (outcome.unsupported > 0)
    parts.push_back(fmt::format("{} of {} found it unsupported", outcome.unsupported, outcome.votes()));
  if (outcome.lone_wrongs > 0)
    parts.push_back(
        fmt::format("{} of {} saw wrong output in one run", outcome.lone_wrongs, outcome.votes()));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string dispute_words(const Evidence& driver, std::size_t most) {
  std::vector<std::string> parts;
  for (const Outcome& outcome : driver.outcomes) {
    if (outcome.disputed() && !outcome.is_test())
      parts.push_back(fmt::format("{} ({})", outcome.workload, dispute_counts(outcome)));
  }
  if (parts.size() <= most) return fmt::format("{}", fmt::join(parts, ", "));
  return fmt::format("{} and {} more", fmt::join(std::span(parts).first(most), ", "), parts.size() - most);
}

std::string warning_on(const Entry& entry) {
  std::vector<std::string> parts;
  if (entry.shown->failed > 0) parts.push_back(fmt::format("{} failed", entry.shown->failed));
  if (const std::size_t open = entry.open_failures.size(); open > 0) {
    const std::string what =
        open == 1 ? std::string(entry.open_failures[0].outcome->workload) : std::to_string(open);
    parts.push_back(what + " failed on an earlier driver");
  }
  if (entry.failing_update()) parts.emplace_back("a newer driver fails");
  if (entry.disputed) {
    const std::string disputes = dispute_words(*entry.shown, 1);
    parts.push_back(disputes.empty() ? "reports disagree" : "reports disagree on " + disputes);
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace gpucensus::pages
