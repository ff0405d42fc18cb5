// Puts the evidence behind a verdict into words.
#include <fmt/format.h>

#include <algorithm>

#include "schema/rules/rules.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct Wording {
  std::string operator()(std::monostate) const { return "unknown"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(double value) const {
    return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(std::uint64_t value) const { return std::to_string(value); }
  std::string operator()(std::string_view text) const {
    if (text.size() > kMaxRuleLength) return "a long text";
    return text.empty() ? "empty" : std::string(text);
  }
  template <class Item>
  std::string operator()(const std::vector<Item>& items) const {
    return (*this)(fmt::format("{}", fmt::join(items, " ")));
  }
};

std::string describe_workload(const Term& term, const WorkloadInfo& workload, const Evidence& evidence) {
  const Outcome* outcome = evidence.outcome(workload);
  if (!outcome && evidence.outcome(workload.name))
    return fmt::format("{} has a result only for another version", workload.name);
  if (!outcome) return fmt::format("{} has no result", workload.name);
  if (!outcome->status) {
    return fmt::format("{} is disputed: {} of {} votes passed", workload.name, outcome->passed,
                       outcome->votes());
  }
  if (!outcome->passes() || term.subject == Term::Subject::status)
    return fmt::format("{} is {}", workload.name, name_of(*outcome->status));
  if (!outcome->is_of(workload)) {
    return fmt::format("{} has no figure of revision {} in {}", workload.name, workload.revision,
                       name_of(workload.unit));
  }

  const auto figure = evidence.figure(workload, term.name);
  if (!term.name.empty())
    return fmt::format("{}.{} {}", workload.name, term.name,
                       figure ? "is " + Wording()(*figure) : "was not measured");
  if (!figure) return fmt::format("{} has no undisturbed figure at a fitted size", workload.name);
  return fmt::format("{} is {} {}", workload.name, Wording()(*figure), name_of(workload.unit));
}

// Names the test that decides.
std::string describe_suite(const Term& term, const Evidence& evidence) {
  if (term.workloads.empty())
    return fmt::format("the list of {}'s tests is not known; give it with --suite", term.whole_suite);
  const auto verdict_on = [&](const WorkloadPtr& test) { return evaluate(term, *test, evidence); };
  const WorkloadPtr& worst = *std::ranges::max_element(term.workloads, {}, verdict_on);
  if (verdict_on(worst) != Verdict::yes) return describe_workload(term, *worst, evidence);
  return fmt::format("that holds for all {} tests of {}", term.workloads.size(), term.whole_suite);
}

std::string describe_field(Field field, const Evidence& evidence) {
  const std::string words = std::visit(Wording(), value_of(field, evidence));
  const std::string_view listed = listed_spelling(field, evidence);
  if (listed.empty() || contains_ignoring_case(words, listed))
    return fmt::format("{} is {}", name_of(field), words);
  return fmt::format("{} is {} ({})", name_of(field), words, listed);
}

std::string describe_term(const Term& term, const Evidence& evidence) {
  if (!term.whole_suite.empty()) return describe_suite(term, evidence);
  if (!term.workloads.empty()) return describe_workload(term, *term.workloads[0], evidence);
  if (term.subject == Term::Subject::field) return describe_field(term.field, evidence);
  if (is_of_another_api(term, evidence))
    return fmt::format("{} belongs to {}", term.name, name_of(*term.api));
  if (term.subject == Term::Subject::extension) {
    const auto present = evidence.description.has_extension(term.name);
    return present ? fmt::format("{} is {}", term.name, *present ? "listed" : "not listed")
                   : "extensions are unknown";
  }
  const Property* property = evidence.description.property(term.name);
  return fmt::format("{} is {}", term.name, property ? std::visit(Wording(), *property) : "unknown");
}

}  // namespace

std::string describe(const Rule& rule, const Evidence& evidence) {
  std::vector<std::string> parts;
  for (const Term& term : rule.terms) {
    std::string part = describe_term(term, evidence);
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(std::move(part));
  }
  return fmt::format("{}", fmt::join(parts, ", and "));
}

}  // namespace gpucensus
