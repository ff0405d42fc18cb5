// The verdict on a whole report: that of its best device, unless a runtime that gave no evidence could hide a
// better one.
#include <fmt/core.h>

#include "schema/verdict/verdict.hpp"

namespace gpucensus {
namespace {

// Only the probe can say that a runtime is missing.
RuntimeStatus status_of(Api api, const Report& report) {
  const auto found = std::ranges::find(report.runtimes, api, &Runtime::api);
  if (found == report.runtimes.end()) return RuntimeStatus::not_probed;
  const bool missing = found->status == RuntimeStatus::absent || found->status == RuntimeStatus::failed;
  return missing && !is_from_probe(report) ? RuntimeStatus::not_probed : found->status;
}

ReportDecision best_device(std::span<const Rule> rules, const Report& report) {
  ReportDecision best{{Verdict::no}, {}, "no device was found"};
  std::tuple<Verdict, bool, std::ptrdiff_t> best_rank;
  for (const Run& run : runs_of(report)) {
    if (!run.description.has_device()) continue;
    const Evidence evidence = evidence_of({&run, 1});
    const Decision decision = judge(rules, evidence);
    // Among equal verdicts, the device that people want explained is a GPU that misses few rules.
    const auto is_missed = [&](const Rule& rule) { return evaluate(rule, evidence) != Verdict::yes; };
    const std::tuple rank(decision.verdict, evidence.description.type != DeviceType::gpu,
                          std::ranges::count_if(rules, is_missed));
    if (best.device && rank >= best_rank) continue;
    best = {decision, evidence, explain(decision, evidence)};
    best_rank = rank;
  }
  return best;
}

}  // namespace

ReportDecision judge(std::span<const Rule> rules, const Report& report) {
  ReportDecision best = best_device(rules, report);
  if (best.decision.verdict != Verdict::no) return best;

  // Asks about a device of which only the API and the host are known.
  const auto could_meet = [&](Api api) {
    const Evidence unseen{describe_missing_runtime(report, {api, RuntimeStatus::not_probed}, {})};
    return decide(rules, unseen).verdict != Verdict::no;
  };
  // A report of one API is judged on that API, unless the rules ask for another.
  const auto is_ruled_out = [&](const ApiInfo& info) {
    const RuntimeStatus status = status_of(info.api, report);
    return (status == RuntimeStatus::absent || status == RuntimeStatus::failed) && could_meet(info.api);
  };
  const bool speaks_to_rules = std::ranges::any_of(report.devices, could_meet, &Device::api) ||
                               std::ranges::any_of(kApis, is_ruled_out);
  for (const ApiInfo& info : kApis) {
    const RuntimeStatus status = status_of(info.api, report);
    const bool has_devices = std::ranges::count(report.devices, info.api, &Device::api) > 0;
    const bool unprobed = status == RuntimeStatus::not_probed && !has_devices && !speaks_to_rules;
    if ((unprobed || status == RuntimeStatus::unusable) && could_meet(info.api)) {
      return {{Verdict::unknown},
              {},
              fmt::format("{} {}", name_of(info.api),
                          unprobed ? "was not probed" : "is installed but could not be loaded")};
    }
  }
  return best;
}

}  // namespace gpucensus
