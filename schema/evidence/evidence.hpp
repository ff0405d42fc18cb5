// Evidence: what all the runs on one driver of one device add up to. Every verdict and change starts here.
#pragma once

#include <functional>

#include "schema/evidence/run.hpp"

namespace gpucensus {

enum class Support : std::uint8_t { verified, partial, broken, claimed, none };
constexpr auto names_of(Support) { return std::array{"verified", "partial", "broken", "claimed", "none"}; }

// One device of one report.
struct DeviceInReport {
  std::string report_id;
  std::uint32_t device = 0;
};

struct SustainedRun {
  double ratio = 0;
  DeviceInReport source;  // which has the curve
};

struct Evidence {
  Description description;
  std::vector<Outcome> outcomes;  // sorted by key, and only for those that someone tried

  // These go by the built-in workloads alone, so that a user's tests never change a device's support.
  Support support = Support::claimed;
  int passed = 0, failed = 0;  // workloads
  bool measured = false;       // some workload was run
  bool core_passed = false;
  bool disputed = false;
  bool tied_on_failure = false;
  bool tested = false;  // some report has a user's tests

  DeviceInReport source;  // of the description
  Authority authority = Authority::full_probe;
  std::optional<bool> app_loadable;
  std::optional<SustainedRun> sustained;

  int reports = 0;
  int repeated_reports = 0;   // that another driver of the same entry counts too
  int submitters = 0;         // who measured it, if anyone did; 0 outside a registry
  bool confirmed = false;     // by a token, or by two submitters
  std::int64_t received = 0;  // the latest arrival
  double created = 0;         // the date of the newest report

  // Each of these gives null if nobody has tried the workload, or that version of a user's test.
  const Outcome* outcome(const WorkloadInfo& workload) const;
  const Outcome* outcome(std::string_view workload, std::uint32_t version_of_test = kAnyRevision) const;
  const Outcome* outcome_like(const Outcome& other) const {
    return outcome(other.workload, other.key().second);
  }
  // False also where the workload was only ever skipped.
  bool has_votes_on(const WorkloadInfo& workload) const;
  // A figure of the workload's present revision: its main one, or else the named metric.
  std::optional<double> figure(const WorkloadInfo& workload, std::string_view metric = {}) const;
  Metrics metrics(const WorkloadInfo& workload) const;
};

// The built-in workloads, and then the tests of the set that any of the drivers has votes on.
std::vector<const WorkloadInfo*> workloads_for(std::span<const Evidence* const> drivers,
                                               const WorkloadSet& set);

// Takes the headers of one or more runs on one driver, in any order. It asks `load` only for the runs that
// can matter, so its work is bounded however many there are.
Evidence evidence_of(std::vector<const RunHeader*> headers,
                     const std::function<const Run&(const RunHeader&)>& load);

// The same for runs that are at hand.
Evidence evidence_of(std::span<const Run> runs);

}  // namespace gpucensus
