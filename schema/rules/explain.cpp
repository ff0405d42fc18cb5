// Puts the evidence behind a verdict into words.
#include <fmt/format.h>

#include <algorithm>

#include "schema/rules/rules.hpp"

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

std::string describe_workload(const Term& term, const Evidence& evidence) {
  const std::string_view name = term.workload->name;
  const auto status = evidence.status(*term.workload);
  if (!status) return fmt::format("{} has no result", name);
  if (status != Status::ok || term.subject == Term::Subject::status)
    return fmt::format("{} is {}", name, name_of(*status));

  const std::string label = term.name.empty() ? std::string(name) : fmt::format("{}.{}", name, term.name);
  const auto figure = evidence.figure(*term.workload, term.name);
  if (!evidence.figure(*term.workload, "")) {
    return fmt::format("{} has no figure of revision {} in {}", name, term.workload->revision,
                       name_of(term.workload->unit));
  }
  if (!figure) return fmt::format("{} was not measured", label);
  if (!term.name.empty()) return fmt::format("{} is {}", label, Wording()(*figure));
  return fmt::format("{} is {} {}", label, Wording()(*figure), name_of(term.workload->unit));
}

std::string describe_term(const Term& term, const Evidence& evidence) {
  if (term.workload) return describe_workload(term, evidence);
  if (term.subject == Term::Subject::field) {
    const Fact fact = evidence.field(term.field);
    return fmt::format("{} is {}", name_of(term.field),
                       std::visit(Wording(), is_known(fact) ? fact : Fact()));
  }
  if (is_of_another_api(term, evidence)) return fmt::format("{} belongs to {}", term.name, name_of(term.api));
  if (term.subject == Term::Subject::extension) {
    const auto present = evidence.has_extension(term.name);
    return present ? fmt::format("{} is {}", term.name, *present ? "listed" : "not listed")
                   : "extensions are unknown";
  }
  const Property* property = evidence.property(term.name);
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

std::string explain(const Decision& decision, const Evidence& evidence) {
  if (!decision.rule) return "meets every rule";
  return fmt::format("{}: {}", decision.rule->text, describe(*decision.rule, evidence));
}

}  // namespace gpucensus
