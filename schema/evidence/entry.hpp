// An entry: one line of the device list, which is one API on one device, with the history of its drivers.
#pragma once

#include "schema/evidence/change.hpp"

namespace gpucensus {

// A workload that failed on an earlier driver, and that no driver up to the shown one has passed since.
struct OpenFailure {
  const Evidence* driver = nullptr;
  const Outcome* outcome = nullptr;
};

// Its pointers lead into `drivers`.
struct Entry {
  std::string id;
  std::string name;
  const Description* identity = nullptr;
  std::vector<EvidencePtr> drivers;  // in history order
  History history;

  const Evidence* shown = nullptr;     // the driver that speaks for the entry
  std::vector<const Evidence*> newer;  // later than that one, but less well founded
  std::vector<OpenFailure> open_failures;
  Support support = Support::claimed;  // the shown driver's, lowered by the open failures
  bool disputed = false;

  std::int64_t reports = 0;
  std::int64_t received = 0;  // the latest arrival
  std::vector<Regression> regressions;

  // The driver that has the best evidence on these of a user's tests: the newest on which they are confirmed,
  // or else the newest that has run any. It is null if none has.
  const Evidence* driver_that_ran(std::span<const WorkloadInfo* const> tests) const;
  // The driver that speaks for the entry on these workloads. A run of a user's tests does not change which
  // driver is shown, so for those it may be another.
  const Evidence& driver_for(std::span<const WorkloadInfo* const> workloads) const;
  const Evidence& driver_for(const WorkloadInfo* workload) const {
    return workload ? driver_for({&workload, 1}) : *shown;
  }
  // The newest of `newer` that fails a workload or has no working runtime, or null.
  const Evidence* failing_update() const;
  // Whether the evidence says "no runtime" of an OS build on which someone else found one.
  bool outvoted(const Evidence& evidence) const;
};

// Whether the outcome of any of these tests is confirmed. For a driver that has run none, whether it is
// itself.
bool is_confirmed(const Evidence& driver, std::span<const WorkloadInfo* const> tests);

using EntryPtr = std::shared_ptr<const Entry>;

// Takes the drivers of one group (see schema/identity/identity.hpp), in any order.
std::vector<EntryPtr> entries_of_group(std::vector<EvidencePtr> drivers);

// The whole list for these runs, in the order of the entries' ids.
std::vector<EntryPtr> entries_of(std::vector<Run> runs);

}  // namespace gpucensus
