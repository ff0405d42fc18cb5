// One comparison of a rule, with its names resolved and its value converted.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "schema/rules/evidence.hpp"

namespace gpucensus {

enum class Operator { equal, not_equal, less, less_equal, greater, greater_equal, contains };
constexpr auto names_of(Operator) { return std::array{"=", "!=", "<", "<=", ">", ">=", "~"}; }

struct Term {
  enum class Subject { field, extension, property, status, figure };
  // Dotted numbers, compared one by one.
  using Version = std::vector<std::uint64_t>;
  using Value = std::variant<bool, double, std::string, Version, Status>;

  Subject subject = Subject::field;
  Field field = Field::api;
  const WorkloadInfo* workload = nullptr;
  std::string name;       // of the extension, property or metric
  Api api = Api::opencl;  // that the extension or property belongs to
  Operator op = Operator::equal;
  Value value;
  bool negated = false;
};

// An OpenCL extension or property is not unknown on a CUDA device: it is not there. And the other way round.
inline bool is_of_another_api(const Term& term, const Evidence& evidence) {
  const Fact api = evidence.field(Field::api);
  return is_known(api) && api != Fact(name_of(term.api));
}

}  // namespace gpucensus
