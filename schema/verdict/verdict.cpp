// Verdicts on drivers and entries, and their reasons.
#include "schema/verdict/verdict.hpp"

#include <fmt/core.h>

namespace gpucensus {
namespace {

std::string label_with_build(const Evidence& driver) {
  const Description& d = driver.description;
  return d.os_build.empty() ? d.driver_label() : fmt::format("{} on {}", d.driver_label(), d.os_build);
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
  const Decision on_shown = judge(rules, *entry.shown);
  EntryDecision result{on_shown.verdict, entry.shown, on_shown};
  for (const Evidence* newer : entry.newer) {
    if (result.verdict == Verdict::no) break;
    const Decision decision = judge(rules, *newer);
    if (decision.verdict != Verdict::no) continue;
    // Anyone can invent a newer driver, so its failure alone casts only doubt on a confirmed one.
    const bool doubtful = entry.shown->confirmed && !newer->confirmed;
    if (!doubtful || result.driver == entry.shown)
      result = {doubtful ? Verdict::unknown : Verdict::no, newer, decision};
  }
  return result;
}

std::string explain(const EntryDecision& decision, const Entry& entry) {
  std::string reason = explain(decision.on_driver, *decision.driver);
  if (decision.driver != entry.shown) {
    return fmt::format("{} newer driver ({}) fails: {}",
                       decision.verdict == Verdict::no ? "a" : "an unconfirmed",
                       label_with_build(*decision.driver), reason);
  }
  for (const OpenFailure& failure : entry.open_failures) {
    if (!decision.on_driver.rule || !decision.on_driver.rule->names(failure.outcome->workload)) continue;
    reason += fmt::format("; {} was {} on {}", failure.outcome->workload, name_of(*failure.outcome->status),
                          label_with_build(*failure.driver));
  }
  return reason;
}

}  // namespace gpucensus
