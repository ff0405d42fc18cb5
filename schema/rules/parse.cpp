// Parses rules. Every name and value is checked here, so that a slip is an error and never a verdict.
#include <fmt/format.h>

#include "schema/properties.hpp"
#include "schema/rules/extensions.hpp"
#include "schema/rules/rules.hpp"
#include "schema/spelling.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::string_view kOperatorCharacters = "=!<>~";
constexpr std::string_view kExtensionPrefix = "ext:";

// Metrics that rules can name without quotes.
constexpr std::array kMetrics{"kernel_ms",      "frame_ms", "reference_ms",
                              "share_of_limit", "speedup",  "build_ms"};

// Other tools' names for the architectures that reports give as `uname -m` does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kArchitectures{
    {{"arm64", "aarch64"}, {"arm64-v8a", "aarch64"}, {"amd64", "x86_64"}, {"x64", "x86_64"}}};

[[noreturn]] void refuse(const std::string& cause) { throw InvalidRule(cause); }

[[noreturn]] void refuse_name(std::string_view what, std::string_view name, const Speller& speller,
                              std::string_view otherwise) {
  if (speller.nearest().empty()) refuse(fmt::format("unknown {} '{}'; {}", what, name, otherwise));
  refuse(fmt::format("unknown {} '{}'; did you mean '{}'?", what, name, speller.nearest()));
}

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"';
}
std::string_view unquote(std::string_view text) {
  return is_quoted(text) ? text.substr(1, text.size() - 2) : text;
}

bool is_ordering(Operator op) { return op >= Operator::less && op <= Operator::greater_equal; }

// The index of `text` among the choices.
std::size_t choose(std::string_view text, std::span<const char* const> choices, Operator op) {
  if (op > Operator::not_equal) refuse(fmt::format("only = and != apply to {}", fmt::join(choices, ", ")));
  Speller speller(text);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (equal_ignoring_case(text, choices[i])) return i;
    speller.offer(choices[i]);
  }
  refuse_name("value", text, speller, fmt::format("choose from {}", fmt::join(choices, ", ")));
}

template <NamedEnum Enum>
std::string enumerator(std::string_view text, Operator op) {
  constexpr auto kNames = names_of(Enum{});
  return kNames[choose(text, kNames, op)];
}

bool boolean(std::string_view text, Operator op) {
  if (text == "CL_TRUE" || text == "1") text = "true";
  if (text == "CL_FALSE" || text == "0") text = "false";
  return choose(text, std::array{"false", "true"}, op) == 1;
}

double number(std::string_view text, Operator op) {
  if (op == Operator::contains) refuse("~ applies to text, not to numbers");
  if (const auto integer = parse_integer(text)) return static_cast<double>(*integer);
  if (const auto decimal = parse_decimal(text)) return *decimal;
  refuse(fmt::format("'{}' is not a number; write it like 32768, 0.7 or 2e9, with no unit", text));
}

bool is_dotted(std::string_view text) {
  return text.find_first_not_of("0123456789.") == text.npos &&
         std::ssize(integers_in(text)) == std::ranges::count(text, '.') + 1;
}

Term::Version version(std::string_view text) {
  if (!is_dotted(text)) refuse(fmt::format("'{}' is not a version; write it like 1.2", text));
  return {std::string(text)};
}

// A driver's release may have letters in it, as r38p1 and E031.37 do.
Term::Version release(std::string_view text) {
  const auto allowed = [](char c) { return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '+'; };
  if (is_dotted(text)) return version(text);
  if (std::ranges::none_of(text, is_digit) || std::ranges::none_of(text, is_letter) ||
      !std::ranges::all_of(text, allowed))
    refuse(fmt::format("'{}' is not a version; write it like 1.2 or r38p1", text));
  return {std::string(text), false};
}

std::string words(std::string_view text, Operator op) {
  if (is_ordering(op)) refuse("only =, != and ~ (contains) apply to text");
  return std::string(text);
}

// For text with a version in it: ordering compares the version, and the rest compare the text.
Term::Value version_or_words(std::string_view text, Operator op) {
  if (is_ordering(op)) return version(text);
  return std::string(text);
}

Term::Value field_value(Field field, std::string_view text, Operator op) {
  switch (field) {
    case Field::api:
      return enumerator<Api>(text, op);
    case Field::type:
      return enumerator<DeviceType>(text, op);
    case Field::host_kind:
      return enumerator<HostKind>(text, op);
    case Field::app_loadable:
      return boolean(text, op);
    case Field::compute_units:
    case Field::clock_mhz:
    case Field::memory_bytes:
    case Field::sustained_ratio:
    case Field::submitters:
      return number(text, op);
    case Field::version:
      if (op == Operator::contains) refuse("~ applies to text, not to versions");
      return version(text);
    case Field::driver:
      return is_ordering(op) ? release(text) : Term::Value(std::string(text));
    case Field::host_os_version:
      return version_or_words(text, op);
    case Field::host_arch:
      for (const auto& [alias, name] : kArchitectures) {
        if (equal_ignoring_case(text, alias)) text = name;
      }
      [[fallthrough]];
    default:
      return words(text, op);
  }
}

Term::Value property_value(const PropertyInfo& property, std::string_view text, Operator op) {
  switch (property.kind()) {
    case PropertyKind::boolean:
      return boolean(text, op);
    case PropertyKind::number:
    case PropertyKind::numbers:
      return number(text, op);
    case PropertyKind::text:
      return version_or_words(text, op);
    case PropertyKind::texts:
      return words(text, op);
    default: {
      const std::vector<const char*> constants = property.constants();
      return std::string(constants[choose(text, constants, op == Operator::contains ? Operator::equal : op)]);
    }
  }
}

// For a property that this release does not know, the value's own form gives its type.
Term::Value any_value(std::string_view text, Operator op) {
  if (op == Operator::contains) return std::string(text);
  if (text == "true" || text == "false") return boolean(text, op);
  if (parse_integer(text) || parse_decimal(text)) return number(text, op);
  return version_or_words(text, op);
}

// A name outside the list may be a vendor's newest, so only a near miss is refused.
std::string extension_name(std::string_view text) {
  const std::string_view name = unquote(text);
  if (name.empty() || name.find_first_of(" \t\"=!<>~,") != name.npos) {
    refuse("write one extension and nothing after it, like ext:cl_khr_fp16 or !ext:cl_khr_fp64");
  }
  if (is_quoted(text) || std::ranges::count(known_extensions(), name) > 0) return std::string(name);
  Speller speller(name, 2);
  for (const std::string_view known : known_extensions()) {
    if (known.starts_with("cl_khr_")) speller.offer(known, known.substr(7));
    speller.offer(known, known.substr(3));
  }
  if (speller.nearest().empty() && name.starts_with("cl")) return std::string(name);
  refuse(fmt::format(
      "unknown extension '{}'; {}if it is spelt right, put it in double quotes", name,
      speller.nearest().empty() ? "" : fmt::format("did you mean '{}'? Or, ", speller.nearest())));
}

std::string metric_name(std::string_view workload, std::string_view text) {
  if (is_quoted(text) && text.size() > 2) return std::string(unquote(text));
  Speller speller(text);
  for (const std::string_view metric : kMetrics) {
    if (metric == text) return std::string(text);
    speller.offer(metric);
  }
  refuse_name(
      "metric", text, speller,
      fmt::format("choose from {}, or quote another: {}.\"{}\"", fmt::join(kMetrics, ", "), workload, text));
}

[[noreturn]] void refuse_subject(std::string_view name) {
  Speller speller(name);
  for (const std::string_view field : names_of(Field{})) {
    speller.offer(field, field.starts_with("host.") ? field.substr(5) : field.substr(0, field.find('_')));
  }
  for (const WorkloadInfo& workload : kWorkloads) speller.offer(workload.name);
  for (const PropertyInfo& property : known_properties()) {
    speller.offer(property.name, property.name.starts_with("CL_DEVICE_") ? property.name.substr(10) : "");
  }
  for (const std::string_view known : known_extensions()) {
    speller.offer(fmt::format("{}{}", kExtensionPrefix, known), known);
  }
  refuse_name(
      "name", name, speller,
      "a rule starts with a field (version), a workload (median3), a property (CL_DEVICE_...) or ext:");
}

[[noreturn]] void refuse_test(std::string_view name, const WorkloadSet& workloads) {
  const std::string_view suite = suite_of(name);
  if (workloads.tests_of(suite).empty()) {
    Speller speller(suite);
    for (const auto& [known, tests] : workloads.suites()) speller.offer(known);
    refuse_name("suite", suite, speller, "a registry knows a suite after `gpucensus suite publish`");
  }
  Speller speller(name);
  for (const WorkloadPtr& test : workloads.tests_of(suite)) speller.offer(test->name);
  refuse_name("test", name, speller, fmt::format("{}/* means all of that suite's tests", suite));
}

// Sets what the term is about. The property is returned for its type.
const PropertyInfo* resolve(Term& term, std::string_view name, const WorkloadSet& workloads) {
  const std::string_view head = name.substr(0, name.find('.'));
  if (const auto field = from_name<Field>(name)) {
    term.field = *field;
  } else if (const PropertyInfo* property = find_property(unquote(name)); property || is_quoted(name)) {
    term.subject = Term::Subject::property;
    term.name = unquote(name);
    if (property) term.api = property->api;
    return property;
  } else if (const WorkloadPtr workload = workloads.find(head); workload || !suite_of(head).empty()) {
    term.subject = Term::Subject::figure;
    if (workload) {
      term.workloads = {workload};
    } else {
      term.whole_suite = suite_of(head);
      const std::span<const WorkloadPtr> tests = workloads.tests_of(term.whole_suite);
      const bool may_exist = !tests.empty() || (workloads.allows_others() && is_suite_name(term.whole_suite));
      if (head != term.whole_suite + "/*" || !may_exist) refuse_test(head, workloads);
      term.workloads.assign(tests.begin(), tests.end());
    }
    if (head != name) term.name = metric_name(head, name.substr(head.size() + 1));
  } else {
    const bool has_metric = head != name && std::ranges::count(kMetrics, name.substr(head.size() + 1)) > 0;
    refuse_subject(has_metric ? head : name);
  }
  return nullptr;
}

Operator parse_operator(std::string_view text) {
  if (const auto op = from_name<Operator>(text == "==" ? "=" : text)) return *op;
  refuse(fmt::format("unknown operator '{}'; choose from {}", text, fmt::join(names_of(Operator{}), " ")));
}

// A bound on a whole suite's times passes over the tests that only compile.
void require_figures(Term& term) {
  if (term.workloads.empty()) return;
  const std::string name(term.workloads.front()->name);
  std::erase_if(term.workloads, [](const WorkloadPtr& workload) { return workload->unit == Unit::none; });
  if (term.workloads.empty()) refuse(fmt::format("{0} is a check and has no figure; write {0}=ok", name));
}

Term parse_term(std::string_view text, const WorkloadSet& workloads) {
  Term term;
  term.negated = text.starts_with('!');
  text = trim(text.substr(term.negated ? 1 : 0));
  if (text.starts_with(kExtensionPrefix)) {
    term.subject = Term::Subject::extension;
    term.api = Api::opencl;
    term.name = extension_name(trim(text.substr(kExtensionPrefix.size())));
    return term;
  }

  const std::size_t op_start = std::min(text.find_first_of(kOperatorCharacters), text.size());
  const std::size_t op_end = std::min(text.find_first_not_of(kOperatorCharacters, op_start), text.size());
  const std::string_view name = trim(text.substr(0, op_start));
  if (name.empty()) refuse("a name is missing, as in version>=1.2");
  const PropertyInfo* property = resolve(term, name, workloads);

  const std::string_view value = unquote(trim(text.substr(op_end)));
  // What a shell leaves of an unquoted `version>=1.2` is `version`.
  if (value.empty())
    refuse(fmt::format("'{}' needs an operator and a value (in a shell, quote the rule)", name));
  if (contains(value, "\"")) refuse("a double quote is out of place");
  term.op = parse_operator(text.substr(op_start, op_end - op_start));

  if (property) {
    term.value = property_value(*property, value, term.op);
  } else if (term.subject == Term::Subject::property) {
    term.value = any_value(value, term.op);
  } else if (term.subject == Term::Subject::field) {
    term.value = field_value(term.field, value, term.op);
  } else if (term.name.empty() && term.op <= Operator::not_equal && !parse_decimal(value)) {
    term.subject = Term::Subject::status;
    term.value = static_cast<Status>(choose(value, names_of(Status{}), term.op));
  } else {
    if (term.name.empty()) require_figures(term);
    term.value = number(value, term.op);
  }
  return term;
}

bool names_type(const Rule& rule) {
  return std::ranges::any_of(rule.terms, [](const Term& term) {
    return term.subject == Term::Subject::field ? term.field == Field::type : term.name == "CL_DEVICE_TYPE";
  });
}

}  // namespace

Rule parse_rule(std::string_view text, const WorkloadSet& workloads) {
  text = trim(text);
  if (text.size() > kMaxRuleLength) refuse(fmt::format("a rule is longer than {} bytes", kMaxRuleLength));
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; })) {
    refuse("a rule holds a line break or another control character");
  }
  Rule rule{std::string(text), {}};
  try {
    bool quoted = false;
    for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
      if (at < text.size() && text[at] == '"') quoted = !quoted;
      if (at < text.size() && (quoted || text[at] != '|')) continue;
      rule.terms.push_back(parse_term(trim(text.substr(start, at - start)), workloads));
      start = at + 1;
    }
  } catch (const InvalidRule& error) {
    refuse(fmt::format("rule '{}': {}", text, error.what()));
  }
  return rule;
}

std::vector<Rule> parse_rules(std::span<const std::string> texts, Scope scope, const WorkloadSet& workloads) {
  if (texts.size() > kMaxRules) refuse(fmt::format("there are more than {} rules", kMaxRules));
  std::vector<Rule> rules;
  rules.reserve(texts.size() + 1);
  for (const std::string& text : texts) rules.push_back(parse_rule(text, workloads));
  if (scope == Scope::gpus && std::ranges::none_of(rules, names_type)) {
    rules.insert(rules.begin(), parse_rule("type=gpu"));
  }
  return rules;
}

}  // namespace gpucensus
