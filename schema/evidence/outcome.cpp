// Decides which parts of a result are evidence about the driver.
#include "schema/evidence/outcome.hpp"

#include "schema/text.hpp"

namespace gpucensus {
namespace {

// The report keeps what is past these limits.
constexpr std::size_t kMostMetrics = 24;
constexpr std::size_t kLongestMetricName = 40;
constexpr std::size_t kLongestDetail = 200;

// These are timed on a 1080p frame, whatever size the user chose.
constexpr std::string_view kFrameMetrics[] = {"frame_ms", "kernel_ms", "reference_ms", "speedup", "build_ms"};

bool status_counts(const Result& result) {
  const bool chosen = result.sizing == SizingKind::chosen;
  switch (result.status) {
    case Status::timeout:
      return !chosen && !result.disturbed &&
             result.timeout_s.value_or(kDefaultTimeoutSeconds) >= kDefaultTimeoutSeconds;
    case Status::error:
    case Status::crashed:
    case Status::unsupported:
      return !chosen;  // The chosen size may be more than the device can take.
    default:
      return true;
  }
}

}  // namespace

std::optional<Outcome> outcome_of(const Result& result) {
  Outcome outcome{.workload = result.workload,
                  .status = result.status,
                  .detail = SharedText(shortened(result.detail, kLongestDetail))};
  if (!(outcome.is_test() || find_workload(result.workload)) || !status_counts(result)) return {};
  // A result in another unit is of no revision that we know.
  const bool in_unit = result.unit.empty() || result.unit == name_of(outcome.unit());
  outcome.revision = outcome.is_test() ? revision_of(result.digest) : in_unit ? result.revision : 0;
  if (result.status != Status::ok || !in_unit || result.disturbed) return outcome;

  const bool chosen = result.sizing == SizingKind::chosen;
  if (result.value && !chosen) {
    outcome.figure = {*result.value, *result.value, *result.value, result.noise.value_or(0)};
    outcome.shortened = result.sizing == SizingKind::shortened;
  }
  for (const auto& [name, value] : result.metrics) {
    if (chosen && std::ranges::count(kFrameMetrics, name) == 0) continue;
    if (name.size() <= kLongestMetricName && outcome.metrics.size() < kMostMetrics)
      outcome.metrics.push_back({SharedText(name), value});
  }
  return outcome;
}

}  // namespace gpucensus
