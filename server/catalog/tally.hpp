// What the votes on one driver of one entry add up to.
#pragma once

#include <span>

#include "server/catalog/vote.hpp"

namespace gpucensus::catalog {

enum class Support : std::uint8_t { verified, partial, broken, claimed, none };
constexpr auto names_of(Support) { return std::array{"verified", "partial", "broken", "claimed", "none"}; }

// One workload's. Small, since memory holds one for each workload of each driver of each entry.
struct Outcome {
  Decimal median, low, high;
  Decimal spread;  // relative: the votes' median deviation, or their own noise if that is more
  Text detail;
  std::uint16_t first_metric = 0;
  std::uint8_t metric_count = 0;
  std::uint8_t passed = 0, failed = 0, unsupported = 0;  // votes
  std::uint8_t winner = kTie;                            // a Status
  bool current = false;                                  // the votes are of the workload's present revision

  static constexpr std::uint8_t kTie = 0xFF;

  std::optional<Status> status() const {
    return winner == kTie ? std::nullopt : std::optional(Status{winner});
  }
  bool passes() const { return status() == Status::ok; }
  bool fails() const { return status() && is_failure(*status()); }
  bool has_figure() const { return current && passes(); }
  int votes() const { return passed + failed + unsupported; }
  bool disputed() const { return std::max({passed, failed, unsupported}) != votes(); }

  static auto members(auto& o) {
    return std::tie(o.median, o.low, o.high, o.spread, o.detail, o.first_metric, o.metric_count, o.passed,
                    o.failed, o.unsupported, o.winner, o.current);
  }
};

struct Tally {
  Description description;
  Support support = Support::claimed;
  bool measured = false;
  bool disputed = false;
  std::uint8_t passed = 0, failed = 0;  // workloads
  std::optional<bool> app_loadable;
  std::optional<Endurance> sustained;
  std::int64_t updated = 0;
  PerWorkload<std::optional<Outcome>> outcomes;
  std::vector<Metric> metrics;

  std::span<const Metric> metrics_of(const Outcome& outcome) const {
    return std::span(metrics).subspan(outcome.first_metric, outcome.metric_count);
  }

  static auto members(auto& t) {
    return std::tie(t.description, t.support, t.measured, t.disputed, t.passed, t.failed, t.app_loadable,
                    t.sustained, t.updated, t.outcomes, t.metrics);
  }
};

// Takes from 1 to 255 votes, in any order.
Tally tally(std::span<const Vote> votes);

// Only recent votes are tallied. They are drawn from four classes apart, so that a flood of imports cannot
// push out measurements, nor anonymous reports those sent with a token.
struct Standing {
  bool measured = false;
  bool trusted = false;
  constexpr std::size_t number() const { return (trusted ? 0 : 2) + (measured ? 0 : 1); }
};
inline constexpr std::int64_t kRecentVotes = 25;  // of each standing

// Of all the reports on a driver, however old.
struct Counts {
  std::int32_t reports = 0;
  std::int32_t shared_reports = 0;  // that an earlier driver of the same entry counts too
  std::array<std::int32_t, 4> submitters{};

  std::int32_t of(Standing standing) const { return submitters[standing.number()]; }
  bool any(bool trusted) const { return of({true, trusted}) + of({false, trusted}) > 0; }

  static auto members(auto& self) { return std::tie(self.reports, self.shared_reports, self.submitters); }
};

}  // namespace gpucensus::catalog
