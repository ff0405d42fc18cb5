// How one workload went. The same type holds what one run found, one voter's vote, and what all votes add up
// to.
#pragma once

#include <algorithm>

#include "schema/report.hpp"
#include "schema/shared_text.hpp"
#include "schema/workload_set.hpp"

namespace gpucensus {

struct Figure {
  double value = 0;
  double low = 0, high = 0;  // of the values that it is the median of
  double spread = 0;         // their relative median deviation, or their own noise if that is more
  bool operator==(const Figure&) const = default;
};

struct Metric {
  SharedText name;
  double value = 0;
  bool operator==(const Metric&) const = default;
};

struct Outcome {
  std::string workload;
  std::uint32_t revision = 0;
  std::optional<Status> status;  // empty when the votes are tied
  bool shortened = false;        // the figure rests on runs that were cut short

  std::uint8_t passed = 0, failed = 0, unsupported = 0;  // votes
  std::uint8_t lone_wrongs = 0;  // votes that passed although one of the voter's runs gave wrong output
  bool wrong_by_token = false;   // a token holder voted `wrong`, whatever the majority says
  bool confirmed = false;        // a token holder voted for its status, or two voters did

  std::optional<Figure> figure;
  std::vector<Metric> metrics;
  SharedText detail;

  bool is_test() const { return !suite_of(workload).empty(); }
  // Each version of a user's test has an outcome of its own. A built-in workload has one for all its
  // revisions.
  std::pair<std::string_view, std::uint32_t> key() const { return {workload, is_test() ? revision : 0}; }
  Unit unit() const { return is_test() ? Unit::milliseconds : find_workload(workload)->unit; }
  // Whether it is of the workload's present revision.
  bool is_of(const WorkloadInfo& present) const {
    return present.revision == revision || present.revision == kAnyRevision;
  }

  bool passes() const { return status == Status::ok; }
  bool fails() const { return status && is_failure(*status); }
  int votes() const { return passed + failed + unsupported; }
  bool disputed() const { return lone_wrongs > 0 || std::max({passed, failed, unsupported}) != votes(); }
  bool tied_on_failure() const { return !status && failed >= std::max(passed, unsupported); }
  bool operator==(const Outcome&) const = default;
};

// A tie is "unknown".
inline std::string_view status_name(const Outcome& outcome) {
  return outcome.status ? name_of(*outcome.status) : "unknown";
}

// What a result is evidence of. It is nothing for a built-in workload that this release does not know, and
// for a failure that the user's set-up may have caused.
std::optional<Outcome> outcome_of(const Result& result);

}  // namespace gpucensus
