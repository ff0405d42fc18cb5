// Holds rules against one device's evidence, in three-valued logic.
#include <compare>

#include "schema/rules/rules.hpp"
#include "schema/text.hpp"
#include "schema/version.hpp"

namespace gpucensus {
namespace {

constexpr Verdict verdict(bool met) { return met ? Verdict::yes : Verdict::no; }

Verdict holds(std::partial_ordering order, Operator op) {
  if (order == std::partial_ordering::unordered) return Verdict::unknown;
  switch (op) {
    case Operator::not_equal:
      return verdict(std::is_neq(order));
    case Operator::less:
      return verdict(std::is_lt(order));
    case Operator::less_equal:
      return verdict(std::is_lteq(order));
    case Operator::greater:
      return verdict(std::is_gt(order));
    case Operator::greater_equal:
      return verdict(std::is_gteq(order));
    default:
      return verdict(std::is_eq(order));
  }
}

bool matches(std::string_view text, std::string_view wanted, Operator op) {
  return op == Operator::contains ? contains_ignoring_case(text, wanted)
                                  : equal_ignoring_case(trim(text), wanted);
}

// Compares one value with the term's. A value of another type than the term expects is no evidence.
struct Comparison {
  const Term& term;

  Verdict operator()(std::monostate) const { return Verdict::unknown; }
  Verdict operator()(bool value) const {
    const bool* wanted = std::get_if<bool>(&term.value);
    return wanted ? holds(value <=> *wanted, term.op) : Verdict::unknown;
  }
  Verdict operator()(double value) const {
    const double* wanted = std::get_if<double>(&term.value);
    return wanted ? holds(value <=> *wanted, term.op) : Verdict::unknown;
  }
  Verdict operator()(std::int64_t value) const { return (*this)(static_cast<double>(value)); }
  Verdict operator()(std::uint64_t value) const { return (*this)(static_cast<double>(value)); }

  Verdict operator()(std::string_view text) const {
    if (const auto* version = std::get_if<Term::Version>(&term.value)) {
      text = first_version(text);
      return text.empty() ? Verdict::unknown : holds(compare_versions(text, version->text), term.op);
    }
    const auto* wanted = std::get_if<std::string>(&term.value);
    return wanted ? found(matches(text, *wanted, term.op)) : Verdict::unknown;
  }
  Verdict operator()(const std::vector<std::string>& items) const {
    const auto* wanted = std::get_if<std::string>(&term.value);
    if (!wanted) return Verdict::unknown;
    return found(std::ranges::any_of(items, [&](std::string_view item) {
      const std::string_view without_version = item.substr(0, item.find(':'));
      return matches(item, *wanted, term.op) || matches(without_version, *wanted, term.op);
    }));
  }
  // JSON does not say what an empty list is a list of.
  Verdict operator()(const std::vector<std::uint64_t>& items) const {
    if (items.empty())
      return std::holds_alternative<std::string>(term.value) ? found(false) : Verdict::unknown;
    if (!std::holds_alternative<double>(term.value)) return Verdict::unknown;
    const auto met = [&](std::uint64_t item) { return (*this)(item) == Verdict::yes; };
    return verdict(term.op == Operator::equal ? std::ranges::any_of(items, met)
                                              : std::ranges::all_of(items, met));
  }

  Verdict found(bool is_found) const { return verdict(is_found != (term.op == Operator::not_equal)); }
};

Verdict compare_driver(const Description& d, const Term::Version& bound, Operator op) {
  const Release own = bound.dotted ? Release(d.api, first_version(d.driver)) : d.release;
  return holds(compare_releases(own, Release(d.api, bound.text)), op);
}

Verdict compare_field(const Term& term, const Evidence& evidence) {
  const Comparison compare{term};
  if (const auto* bound = std::get_if<Term::Version>(&term.value); bound && term.field == Field::driver)
    return compare_driver(evidence.description, *bound, term.op);
  // Text may be spelt as the driver or as the list spells it. A release may lack its build: r38p1-01eac0.
  if (const auto* wanted = std::get_if<std::string>(&term.value)) {
    const std::string_view listed = listed_spelling(term.field, evidence);
    const bool has_build = term.field == Field::driver && listed != evidence.description.driver;
    if (!listed.empty() && (matches(listed, *wanted, term.op) ||
                            (has_build && matches(listed.substr(0, listed.find('-')), *wanted, term.op)))) {
      return compare.found(true);
    }
  }
  return std::visit(compare, value_of(term.field, evidence));
}

Verdict compare_workloads(const Term& term, const Evidence& evidence) {
  Verdict worst = term.workloads.empty() ? Verdict::unknown : Verdict::yes;
  for (const WorkloadPtr& workload : term.workloads)
    worst = std::max(worst, evaluate(term, *workload, evidence));
  return worst;
}

Verdict evaluate_unnegated(const Term& term, const Evidence& evidence) {
  const Comparison compare{term};
  switch (term.subject) {
    case Term::Subject::field:
      return compare_field(term, evidence);
    case Term::Subject::extension: {
      if (is_of_another_api(term, evidence)) return Verdict::no;
      const auto present = evidence.description.has_extension(term.name);
      return present ? verdict(*present) : Verdict::unknown;
    }
    case Term::Subject::property: {
      if (const Property* property = evidence.description.property(term.name))
        return std::visit(compare, *property);
      return is_of_another_api(term, evidence) ? Verdict::no : Verdict::unknown;
    }
    case Term::Subject::status:
    case Term::Subject::figure:
      return compare_workloads(term, evidence);
  }
  return Verdict::unknown;
}

}  // namespace

bool Rule::names(std::string_view workload) const {
  return std::ranges::any_of(terms, [&](const Term& term) {
    return std::ranges::count(term.workloads, workload, &WorkloadInfo::name) != 0;
  });
}

Verdict evaluate(const Term& term, const WorkloadInfo& workload, const Evidence& evidence) {
  const Comparison compare{term};
  const Outcome* outcome = evidence.outcome(workload);
  if (!outcome || !outcome->status) return Verdict::unknown;
  const Status* wanted = std::get_if<Status>(&term.value);
  if (outcome->status == Status::skipped && (!wanted || *wanted != Status::skipped)) return Verdict::unknown;
  if (wanted) return compare.found(outcome->status == *wanted);
  if (!outcome->passes()) return Verdict::no;
  const auto figure = evidence.figure(workload, term.name);
  return figure ? compare(*figure) : Verdict::unknown;
}

Verdict evaluate(const Rule& rule, const Evidence& evidence) {
  Verdict best = Verdict::no;
  for (const Term& term : rule.terms) {
    Verdict outcome = evaluate_unnegated(term, evidence);
    if (term.negated && outcome != Verdict::unknown) outcome = verdict(outcome == Verdict::no);
    best = std::min(best, outcome);
    if (best == Verdict::yes) break;
  }
  return best;
}

Decision decide(std::span<const Rule> rules, const Evidence& evidence) {
  Decision decision;
  for (const Rule& rule : rules) {
    const Verdict outcome = evaluate(rule, evidence);
    if (outcome > decision.verdict) decision = {outcome, &rule};
    if (outcome == Verdict::no) break;
  }
  return decision;
}

}  // namespace gpucensus
