// Verdicts on drivers and entries, and their reasons.
#include "schema/verdict/verdict.hpp"

#include <fmt/core.h>

namespace gpucensus {
namespace {

std::string label_with_build(const Evidence& driver) {
  const Description& d = driver.description;
  return d.os_build.empty() ? d.driver_label() : fmt::format("{} on {}", d.driver_label(), d.os_build);
}

std::vector<const WorkloadInfo*> tests_in(std::span<const Rule> rules) {
  std::vector<const WorkloadInfo*> tests;
  for (const Rule& rule : rules) {
    for (const Term& term : rule.terms) {
      for (const WorkloadPtr& workload : term.workloads) {
        if (workload->group == Group::suite) tests.push_back(workload.get());
      }
    }
  }
  return tests;
}

}  // namespace

Decision judge(std::span<const Rule> rules, const Evidence& driver) {
  if (!driver.description.has_device()) return {Verdict::no};
  const Decision decision = decide(rules, driver);
  return driver.support == Support::broken && decision.verdict != Verdict::no ? Decision{Verdict::no}
                                                                              : decision;
}

std::string explain(const Decision& decision, const Evidence& driver) {
  if (decision.rule) return fmt::format("{}: {}", decision.rule->text, describe(*decision.rule, driver));
  if (decision.verdict == Verdict::yes) return "meets every rule";
  return driver.description.has_device() ? "no kernel passed" : driver.description.driver_label();
}

EntryDecision judge(std::span<const Rule> rules, const Entry& entry) {
  const std::vector<const WorkloadInfo*> tests = tests_in(rules);
  const Evidence& judged = entry.driver_for(tests);
  const Decision own = judge(rules, judged);
  EntryDecision result{own.verdict, &judged, &judged, own};
  for (const Evidence* newer : entry.newer) {
    if (result.verdict == Verdict::no) break;
    const bool is_earlier = newer->description.has_device() && &judged != entry.shown &&
                            entry.history.compare_ages(newer->description, judged.description) <= 0;
    const Decision decision = judge(rules, *newer);
    if (is_earlier || decision.verdict != Verdict::no) continue;
    // Anyone can invent a newer driver, so its failure alone casts only doubt on a confirmed one.
    const bool doubtful = is_confirmed(judged, tests) && !is_confirmed(*newer, tests);
    if (!doubtful || result.driver == &judged)
      result = {doubtful ? Verdict::unknown : Verdict::no, &judged, newer, decision};
  }
  if (&judged == entry.shown || result.verdict == Verdict::no) return result;

  // The shown driver's failure stands, unless the judged one is a later driver and is as well founded.
  const Decision on_shown = judge(rules, *entry.shown);
  const bool later = entry.history.compare_ages(judged.description, entry.shown->description) > 0;
  if (on_shown.verdict != Verdict::no ||
      (later && is_confirmed(judged, tests) >= is_confirmed(*entry.shown, tests)))
    return result;
  const bool doubtful = !later && !is_confirmed(*entry.shown, tests);
  return {doubtful ? Verdict::unknown : Verdict::no, later ? entry.shown : &judged, entry.shown, on_shown};
}

std::string explain(const EntryDecision& decision, const Entry& entry) {
  std::string reason = explain(decision.on_driver, *decision.driver);
  if (decision.driver != decision.judged) {
    return fmt::format("{} newer driver ({}) fails: {}",
                       decision.verdict == Verdict::no ? "a" : "an unconfirmed",
                       label_with_build(*decision.driver), reason);
  }
  if (decision.driver != entry.shown)
    return fmt::format("on {}: {}", label_with_build(*decision.driver), reason);
  const Rule* rule = decision.on_driver.rule;
  if (!rule) return reason;

  std::vector<OpenFailure> earlier = entry.open_failures;
  const std::vector<const WorkloadInfo*> tests = tests_in({rule, 1});
  if (const Evidence* ran = entry.driver_that_ran(tests); ran && ran != entry.shown) {
    for (const WorkloadInfo* test : tests) {
      if (const Outcome* outcome = ran->outcome(*test); outcome && outcome->fails())
        earlier.push_back({ran, outcome});
    }
  }
  const auto failure = std::ranges::find_if(
      earlier, [&](const OpenFailure& one) { return rule->names(one.outcome->workload); });
  if (failure == earlier.end()) return reason;
  return fmt::format("{}; {} was {} on {}", reason, failure->outcome->workload,
                     name_of(*failure->outcome->status), label_with_build(*failure->driver));
}

}  // namespace gpucensus
