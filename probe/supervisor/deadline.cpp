// Charges a worker's time to the workload, to one build or to one optional step.
#include "probe/supervisor/deadline.hpp"

#include <algorithm>

namespace gpucensus {

Seconds tuned_build_budget(Seconds timeout) { return std::max(Seconds(10), timeout / 6); }

void Deadline::update(const Activity& activity, Seconds now) {
  const Account before = account();
  activity_ = activity;
  if (account() == before) return;
  if (before == Account::workload) worked_ += now - since_;
  since_ = now;
}

bool Deadline::is_in(Phase phase) const { return std::ranges::count(activity_.phases, phase) != 0; }

bool Deadline::is_in_optional_step() const {
  return !activity_.optional_step.empty() && (!is_in(Phase::first_launch) || is_in(Phase::building));
}

Seconds Deadline::limit() const {
  if (account() == Account::optional_step) return std::min(timeout_, tuned_build_budget(timeout_));
  return account() == Account::build ? kBuildTimeoutFactor * timeout_ : timeout_;
}

Seconds Deadline::due() const {
  return since_ + limit() - (account() == Account::workload ? worked_ : Seconds());
}

Deadline::Account Deadline::account() const {
  if (is_in_optional_step()) return Account::optional_step;
  return is_in(Phase::building) ? Account::build : Account::workload;
}

}  // namespace gpucensus
