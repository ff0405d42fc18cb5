// A scalar or vector argument, as a suite's file spells it.
#pragma once

#include "probe/suite/field.hpp"
#include "probe/suite/suite.hpp"

namespace gpucensus {

// One of OpenCL C's numeric types, as in `float4`.
struct NumericType {
  ElementType element;
  std::size_t length = 1;

  std::string name() const;
  static std::optional<NumericType> named(std::string_view name);
  static const std::vector<NumericType>& all();
};

// Nothing for raw bytes.
std::optional<NumericType> type_of(const ValueArgument& value);

ValueArgument read_numbers(NumericType type, const SuiteField& numbers);
ValueArgument read_hexadecimal(const SuiteField& digits);

// An object with one key. A value that numbers cannot spell, such as a NaN with a payload, is written as
// bytes.
OrderedJson value_json(const ValueArgument& value);

}  // namespace gpucensus
