// The rule language of `check`, profiles and the registry. docs/rules.md describes it.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "schema/rules/term.hpp"

namespace gpucensus {

inline constexpr std::size_t kMaxRules = 64;
inline constexpr std::size_t kMaxRuleLength = 512;  // in bytes
inline constexpr std::size_t kMaxProfileBytes = 65536;

// A bad rule or profile. The message quotes it, names the cause and suggests a spelling where one is near.
class InvalidRule : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Verdict { yes, unknown, no };  // from best to worst
constexpr auto names_of(Verdict) { return std::array{"yes", "unknown", "no"}; }

// Met when any of its terms is.
struct Rule {
  std::string text;
  std::vector<Term> terms;

  bool names(std::string_view workload) const;
};

Rule parse_rule(std::string_view text, const WorkloadSet& workloads = WorkloadSet());
// Without the term's `!`.
Verdict evaluate(const Term& term, const WorkloadInfo& workload, const Evidence& evidence);
Verdict evaluate(const Rule& rule, const Evidence& evidence);

// What the evidence says on the rule's subject, as in "version is 1.1".
std::string describe(const Rule& rule, const Evidence& evidence);

// `gpus` puts `type=gpu` first unless a rule names `type`: for `check`, profiles and allow-lists.
enum class Scope { gpus, any_device };

// Throws InvalidRule, as parse_rule does.
std::vector<Rule> parse_rules(std::span<const std::string> texts, Scope scope,
                              const WorkloadSet& workloads = WorkloadSet());

struct Decision {
  Verdict verdict = Verdict::yes;
  const Rule* rule = nullptr;  // the first that says no, or else the first without evidence
};

// Asks the rules alone. schema/verdict/verdict.hpp adds what holds whatever the rules are.
Decision decide(std::span<const Rule> rules, const Evidence& evidence);

struct Profile {
  std::string id;  // a shipped profile's short name, as in `opencl-image-pipeline`
  std::string name;
  std::string description;
  std::vector<std::string> require;
};

// Throws InvalidRule, also for a bad rule inside it.
Profile parse_profile(std::string_view json);

std::span<const Profile> shipped_profiles();
// Throws InvalidRule when there is none of that id.
const Profile& shipped_profile(std::string_view id);

}  // namespace gpucensus
