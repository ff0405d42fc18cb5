// What changed between two outcomes of a workload, and the regressions in a driver's history.
#pragma once

#include "schema/evidence/evidence.hpp"
#include "schema/evidence/history.hpp"

namespace gpucensus {

enum class ChangeKind { broke, slower, fixed, faster };

// Nothing changes across revisions. A change of speed must exceed both spreads together and 5%, and never
// rests on a shortened figure.
std::optional<ChangeKind> change_between(const Outcome& before, const Outcome& after);

// A workload that passed on one driver and, on the next of its family, fails or is slower.
struct Regression {
  const Outcome* outcome = nullptr;  // on the driver `after`
  ChangeKind kind = ChangeKind::broke;
  const Evidence* before = nullptr;
  const Evidence* after = nullptr;
  const Evidence* fixed = nullptr;  // the first later driver that is as good as `before` again

  // False for a user's test that the set lacks, or has in another version.
  bool is_in(const WorkloadSet& workloads) const;
};

using EvidencePtr = std::shared_ptr<const Evidence>;

// Takes one entry's drivers in history order. Gives their regressions by workload, the oldest first.
std::vector<Regression> regressions_in(std::span<const EvidencePtr> drivers, const History& history);

}  // namespace gpucensus
