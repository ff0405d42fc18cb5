// Finds and runs the kernels of a correctness check.
#include "probe/workloads/correctness/check.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "probe/measure/first_launch.hpp"

namespace gpucensus {

Variant entry_point(Workbench& bench, Program& program, const std::string& name, std::size_t group_items) {
  const std::size_t items = std::clamp<std::size_t>(std::bit_floor(bench.limits().group.x), 1, group_items);
  return sibling({.program = &program, .group = {items}}, name);
}

Program& check_program(Workbench& bench, const std::string& name, const std::string& define) {
  return bench.program(name, define);
}

void run_items(Workbench& bench, const Variant& kernel, std::size_t items, Arguments arguments) {
  const FirstLaunchScope first(bench);
  // Unlike `finish`, this also tells of a launch that found no memory.
  bench.session().run_timed(1, [&] { launch_line(bench, kernel, items, arguments); });
}

float half_value(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  float magnitude = std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
  if (exponent == 0) magnitude = std::ldexp(static_cast<float>(fraction), -24);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace gpucensus
