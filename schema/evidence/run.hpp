// A run: what one report says about one driver on one device.
#pragma once

#include <set>

#include "schema/evidence/description.hpp"
#include "schema/evidence/outcome.hpp"

namespace gpucensus {

// How a report reached us. The defaults are those of a report in the user's own files.
struct Arrival {
  std::string submitter;  // empty outside a registry
  bool trusted = true;    // it came with a submit token
  std::int64_t received = INT64_MAX;
};

// How far a run's description is believed, from least to most.
enum class Authority : std::uint8_t { short_import, full_import, short_probe, full_probe };
constexpr auto names_of(Authority) {
  return std::array{"short_import", "full_import", "short_probe", "full_probe"};
}

// The small part of a run, from which it can be told whether the rest is needed.
struct RunHeader {
  std::string report_id;
  std::uint32_t device = 0;  // its place in the report
  std::uint32_t format = kReportFormat;
  Arrival arrival;
  std::string label;   // kept only where the arrival is trusted
  double created = 0;  // in seconds since 1970, and never later than the arrival
  Authority authority = Authority::full_probe;
  bool repeats_entry = false;  // another run of the same report is on the same entry
  bool measured = false;       // some built-in workload was run
  std::string coverage;  // each outcome's workload and revision, with "?" if it was skipped: "copy:1 fp64:1?"
  std::string suites;    // those that the report has tests of, with spaces between them
  std::optional<bool> app_loadable;
  std::optional<double> sustained_ratio;
  std::uint32_t sustained_device = 0;  // the place of the device that has the curve
};

struct Run {
  RunHeader header;
  Description description;
  std::vector<Outcome> outcomes;  // sorted by key
};

// One run for each driver on each entry. Identical cards in one host are one run, which passes a workload
// only if none of them fails it.
std::vector<Run> runs_of(const Report& report, const Arrival& arrival = {});

// The suites that the report has tests of.
std::set<std::string_view> suites_in(const Report& report);

// Other tools' figures are unchecked, and their failure to find a device proves nothing.
bool is_from_probe(const Report& report);

}  // namespace gpucensus
