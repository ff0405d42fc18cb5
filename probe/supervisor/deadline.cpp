// Charges a worker's time to the workload, to one build or to one optional step.
#include "probe/supervisor/deadline.hpp"

#include <algorithm>

namespace gpucensus {

void Deadline::update(const Activity& activity, Seconds now) {
  const Account before = account();
  activity_ = activity;
  if (account() == before) return;
  if (before == Account::workload) worked_ += now - since_;
  since_ = now;
}

bool Deadline::is_in(Phase phase) const { return std::ranges::count(activity_.phases, phase) != 0; }

Seconds Deadline::limit() const {
  if (account() == Account::optional_step) return std::min(timeout_, kLongestOptionalStep);
  return account() == Account::build ? kBuildTimeoutFactor * timeout_ : timeout_;
}

Seconds Deadline::due() const {
  return since_ + limit() - (account() == Account::workload ? worked_ : Seconds());
}

Deadline::Account Deadline::account() const {
  if (!activity_.optional_step.empty()) return Account::optional_step;
  return is_in(Phase::building) ? Account::build : Account::workload;
}

}  // namespace gpucensus
