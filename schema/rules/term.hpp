// One comparison of a rule, with its names resolved and its value converted.
#pragma once

#include "schema/rules/field.hpp"

namespace gpucensus {

enum class Operator { equal, not_equal, less, less_equal, greater, greater_equal, contains };
constexpr auto names_of(Operator) { return std::array{"=", "!=", "<", "<=", ">", ">=", "~"}; }

struct Term {
  enum class Subject { field, extension, property, status, figure };
  // Dotted numbers are held against the first such numbers in a text. Any other version, such as r38p1, is
  // held against a driver's release.
  struct Version {
    std::string text;
    bool dotted = true;
  };
  using Value = std::variant<bool, double, std::string, Version, Status>;

  Subject subject = Subject::field;
  Field field = Field::api;
  // The term is met when all of these meet it. There are several for SUITE/*, and none if that suite's tests
  // are not known.
  std::vector<WorkloadPtr> workloads;
  std::string whole_suite;
  std::string name;        // of the extension, property or metric
  std::optional<Api> api;  // that the property belongs to, where that is known
  Operator op = Operator::equal;
  Value value;
  bool negated = false;
};

// An extension or property of another API is not unknown on a device: it is not there.
inline bool is_of_another_api(const Term& term, const Evidence& evidence) {
  return term.api && *term.api != evidence.description.api;
}

}  // namespace gpucensus
