// Holds rules against one device's evidence, in three-valued logic.
#include <charconv>
#include <compare>

#include "schema/rules/rules.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr Verdict verdict(bool met) { return met ? Verdict::yes : Verdict::no; }

Verdict holds(std::partial_ordering order, Operator op) {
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

// Takes the first dotted numbers in the text. Missing parts count as 0, so 3 equals 3.0.
Verdict compare_version(std::string_view text, const Term::Version& wanted, Operator op) {
  const std::size_t start = text.find_first_of(kDigits);
  if (start == text.npos) return Verdict::unknown;
  const char* at = text.data() + start;
  const char* const end = text.data() + text.size();
  for (std::size_t i = 0; at != end || i < wanted.size(); ++i) {
    std::uint64_t part = 0;
    at = std::from_chars(at, end, part).ptr;
    at = at != end && *at == '.' ? at + 1 : end;
    const std::uint64_t other = i < wanted.size() ? wanted[i] : 0;
    if (part != other) return holds(part <=> other, op);
  }
  return holds(std::partial_ordering::equivalent, op);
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
    if (const auto* version = std::get_if<Term::Version>(&term.value))
      return compare_version(text, *version, term.op);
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

// A CUDA driver is known by its release (535.54) or else by its CUDA version (12.2), and the two do not
// compare.
bool counts_otherwise(const Term& term, const Evidence& evidence) {
  constexpr std::uint64_t kFirstRelease = 100;
  const auto* wanted = std::get_if<Term::Version>(&term.value);
  if (term.field != Field::driver || !wanted || evidence.field(Field::api) != Fact(name_of(Api::cuda)))
    return false;
  const std::vector<std::uint64_t> numbers =
      integers_in(std::get<std::string_view>(evidence.field(Field::driver)));
  return !numbers.empty() && (numbers[0] < kFirstRelease) != (wanted->front() < kFirstRelease);
}

Verdict evaluate_unnegated(const Term& term, const Evidence& evidence) {
  const Comparison compare{term};
  switch (term.subject) {
    case Term::Subject::field: {
      const Fact fact = evidence.field(term.field);
      return is_known(fact) && !counts_otherwise(term, evidence) ? std::visit(compare, fact)
                                                                 : Verdict::unknown;
    }
    case Term::Subject::extension: {
      if (is_of_another_api(term, evidence)) return Verdict::no;
      const auto present = evidence.has_extension(term.name);
      return present ? verdict(*present) : Verdict::unknown;
    }
    case Term::Subject::property: {
      if (const Property* property = evidence.property(term.name)) return std::visit(compare, *property);
      return is_of_another_api(term, evidence) ? Verdict::no : Verdict::unknown;
    }
    case Term::Subject::status: {
      const auto status = evidence.status(*term.workload);
      const Status wanted = std::get<Status>(term.value);
      if (!status || (status == Status::skipped && wanted != Status::skipped)) return Verdict::unknown;
      return compare.found(status == wanted);
    }
    case Term::Subject::figure: {
      const auto status = evidence.status(*term.workload);
      if (!status || status == Status::skipped) return Verdict::unknown;
      if (status != Status::ok) return Verdict::no;
      const auto figure = evidence.figure(*term.workload, term.name);
      return figure ? compare(*figure) : Verdict::unknown;
    }
  }
  return Verdict::unknown;
}

}  // namespace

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
