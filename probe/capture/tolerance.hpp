// Chooses how far another driver's output may lie from the captured one.
#pragma once

#include "probe/suite/suite.hpp"

namespace gpucensus {

// What can make an output differ between drivers that are all correct.
enum class Rounding {
  none,         // the kernel works in integers
  floats,       // fused multiplications, and built-in functions that are a few units off
  approximate,  // native_ functions, or relaxed math
  filtered,     // linear image filtering, whose weights may have only eight bits
  mixed,        // a struct, whose integers are compared as tiny floats that any `atol` would hide
};

// `start` is what the memory held before the launch. The tolerance is never so wide that `start` would pass.
Tolerance choose_tolerance(const Array& start, const Array& expected, Rounding rounding);

}  // namespace gpucensus
