// Compares what a device gave with what was expected.
#pragma once

#include "probe/suite/suite.hpp"

namespace gpucensus {

struct Mismatches {
  std::size_t count = 0;
  std::size_t first = 0;  // an element's index
  std::size_t worst = 0;
  double largest_error = 0;  // infinite where only one side is a finite number
};

// Integers must be exact. Floats get some room for rounding, in proportion to their typical size.
Tolerance default_tolerance(const Array& expected);

// The arrays have one type and size. A NaN matches any NaN, and an infinity only itself.
Mismatches find_mismatches(const Array& given, const Array& expected, Tolerance tolerance);

// The count, the first mismatch and the largest error, with their values.
std::string describe_mismatches(const Mismatches& found, const Array& given, const Array& expected);

}  // namespace gpucensus
