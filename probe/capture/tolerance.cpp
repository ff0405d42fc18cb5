// Scales a tolerance to the elements that the kernel wrote.
#include "probe/capture/tolerance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probe/suite/mismatch.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// The finite values that the launch changed, or all if it changed none.
std::vector<double> written_values(const Array& start, const Array& expected) {
  constexpr std::size_t kMostValues = 1 << 20;
  const bool changed = start.bytes != expected.bytes;
  const std::size_t step = (expected.count() / kMostValues) | 1;
  std::vector<double> values;
  for (std::size_t i = 0; i < expected.count(); i += step) {
    const double value = expected.at(i);
    if (std::isfinite(value) && (!changed || value != start.at(i))) values.push_back(value);
  }
  return values;
}

// Pixels that were rounded from floats may be one step off. Wider integers are counts and indices, and a few
// small values are labels or a mask: those must be exact.
Tolerance integer_tolerance(ElementType type, const std::vector<double>& values, Rounding rounding) {
  constexpr double kLargestLabel = 15;
  const bool are_labels =
      std::ranges::all_of(values, [](double one) { return std::abs(one) <= kLargestLabel; });
  const std::size_t size_bytes = element_info(type).size_bytes;
  if (rounding == Rounding::none || rounding == Rounding::mixed || size_bytes > 2 || are_labels) return {};
  if (rounding != Rounding::filtered) return {1, 0};
  return {size_bytes == 1 ? 2.0 : 512.0, 0};
}

// A sum that nearly cancels has the error of its terms, so `atol` follows the larger values. A percentile
// stands for those, since the very largest may be markers such as FLT_MAX.
Tolerance float_tolerance(ElementType type, std::vector<double> values, Rounding rounding) {
  double rtol = type == ElementType::float64 ? 1e-10 : type == ElementType::float32 ? 1e-4 : 1e-2;
  if (rounding == Rounding::approximate) rtol = std::max(rtol, type == ElementType::float64 ? 1e-6 : 1e-3);
  if (rounding == Rounding::filtered) rtol = 1e-2;

  constexpr double kLargestData = 1e30;
  for (double& value : values) value = std::abs(value);
  std::erase_if(values, [](double value) { return value == 0 || value > kLargestData; });
  if (values.empty() || rounding == Rounding::mixed) return {0, rtol};
  const auto typical = values.begin() + static_cast<std::ptrdiff_t>(values.size() * 3 / 4);
  std::nth_element(values.begin(), typical, values.end());
  return {rtol * *typical, rtol};
}

double to_two_digits(double number) { return parse_decimal(fmt::format("{:.1e}", number)).value_or(0); }

}  // namespace

Tolerance choose_tolerance(const Array& start, const Array& expected, Rounding rounding) {
  const std::vector<double> values = written_values(start, expected);
  const auto passes_unchanged = [&](Tolerance tolerance) {
    return find_mismatches(start, expected, tolerance).count == 0;
  };
  const bool changed = !passes_unchanged({});
  if (element_info(expected.type).kind != 'f') {
    const Tolerance tolerance = integer_tolerance(expected.type, values, rounding);
    return changed && passes_unchanged(tolerance) ? Tolerance() : tolerance;
  }
  Tolerance tolerance = float_tolerance(expected.type, values, rounding);
  while (true) {
    tolerance = {to_two_digits(tolerance.atol), to_two_digits(tolerance.rtol)};
    if (!changed || !passes_unchanged(tolerance)) return tolerance;
    tolerance = {tolerance.atol / 10, tolerance.rtol / 10};
  }
}

}  // namespace gpucensus
