// The conditions of an allow-list, beyond its rules.
#include "schema/verdict/allowlist.hpp"

namespace gpucensus {
namespace {

// A CPU, or a device of another API, is beside the question and no failure.
bool is_out_of_scope(const Evidence& driver, std::span<const Rule> rules) {
  const auto sets_scope = [](const Term& term) {
    return term.subject == Term::Subject::field && (term.field == Field::type || term.field == Field::api);
  };
  return std::ranges::any_of(rules, [&](const Rule& rule) {
    return std::ranges::all_of(rule.terms, sets_scope) && evaluate(rule, driver) == Verdict::no;
  });
}

// Whether the driver has an outcome of which that is true, on a workload that the rules name.
bool any_named_outcome(const Evidence& driver, std::span<const Rule> rules, bool (*is_true)(const Outcome&)) {
  for (const Rule& rule : rules) {
    for (const Term& term : rule.terms) {
      for (const WorkloadPtr& workload : term.workloads) {
        if (const Outcome* outcome = driver.outcome(*workload); outcome && is_true(*outcome)) return true;
      }
    }
  }
  return false;
}

bool is_tested(const Outcome& outcome) { return outcome.is_test() && outcome.votes() > 0; }
bool outvotes_token(const Outcome& outcome) { return outcome.wrong_by_token && !outcome.fails(); }

}  // namespace

AllowlistRow place_in_allowlist(const Entry& entry, const Evidence& driver, const AllowlistOptions& options) {
  const Decision decision = judge(options.rules, driver);
  const auto omit = [&](Omission omission) {
    return AllowlistRow{&driver, decision, Placement::omitted, omission};
  };
  if (entry.outvoted(driver)) return omit(Omission::outvoted);
  if (is_out_of_scope(driver, options.rules)) return omit(Omission::out_of_scope);
  if (!driver.description.known_model && !options.unknown_models) return omit(Omission::unknown_model);
  // For rules on the user's own tests, a run of those tests is measurement enough.
  if (driver.support == Support::claimed && !driver.core_passed && !options.claimed &&
      !any_named_outcome(driver, options.rules, is_tested))
    return omit(driver.disputed ? Omission::disputed : Omission::claimed);

  const bool must_load = driver.description.on_android() && !options.unloadable;
  if (decision.verdict == Verdict::no || (must_load && driver.app_loadable == false))
    return {&driver, decision, Placement::fail};
  if (decision.verdict == Verdict::unknown) return omit(Omission::no_evidence);
  if (must_load && !driver.app_loadable) return omit(Omission::loading_unknown);
  if (any_named_outcome(driver, options.rules, outvotes_token)) return omit(Omission::disputed);
  return {&driver, decision, Placement::pass};
}

std::string explain(const AllowlistRow& row) {
  if (row.placement == Placement::fail && row.decision.verdict != Verdict::no)
    return "an app cannot load this driver";
  switch (row.omission.value_or(Omission::no_evidence)) {
    case Omission::outvoted:
      return "others found a driver on this build";
    case Omission::unknown_model:
      return "its phone or board is not known";
    case Omission::out_of_scope:
      return "the rules ask for another API or type of device";
    case Omission::claimed:
      return "too little was measured on this driver";
    case Omission::loading_unknown:
      return "it is not known whether an app can load this driver";
    case Omission::disputed:
      return "reports disagree on whether its output is right";
    case Omission::no_evidence:
      break;
  }
  return explain(row.decision, *row.driver);
}

void Allowlist::add(const EntryPtr& entry) {
  entries_.push_back(entry);
  for (const EvidencePtr& driver : entry->drivers) {
    if (driver->description.unplaced && !shared_.insert(driver.get()).second) continue;
    created = std::max(created.value_or(0), driver->created);
    const AllowlistRow row = place_in_allowlist(*entry, *driver, options);
    if (row.omission) {
      ++omitted[*row.omission];
    } else {
      (row.placement == Placement::pass ? pass : fail).push_back(row);
    }
  }
}

}  // namespace gpucensus
