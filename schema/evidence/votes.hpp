// From a voter's runs to their vote, and from all votes to an outcome. docs/registry.md gives the rules.
#pragma once

#include <span>

#include "schema/evidence/outcome.hpp"

namespace gpucensus {

inline constexpr std::size_t kRunsInVote = 25;
// Only the latest voters count: so many with a token, and as many without, so that a flood cannot push them
// out.
inline constexpr std::size_t kCountedVoters = 25;

// What one run found on a workload.
struct Trial {
  const Outcome* outcome = nullptr;
  std::uint32_t format = kReportFormat;  // of its report
};

// Takes one voter's trials of one workload on one driver, the newest first.
Outcome vote_of(std::span<const Trial> trials, bool trusted);

// Takes one or more votes on one workload, the newest first.
Outcome count_votes(std::span<const Outcome> votes);

}  // namespace gpucensus
