// Holds each element against its expected value and the tolerance.
#include "probe/suite/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gpucensus {
namespace {

// Drivers make different NaNs, but none makes a negative one with a payload. Those are the bits of a small
// negative integer, as in a struct that is compared as floats, so they must be the same.
bool are_alike_nans(double given, double expected) {
  constexpr std::uint64_t kPlainNegativeNan = 0xFFF8'0000'0000'0000;
  const auto bits = std::bit_cast<std::uint64_t>(expected);
  if (bits > kPlainNegativeNan) return std::bit_cast<std::uint64_t>(given) == bits;
  return std::isnan(given) && std::isnan(expected);
}

template <class T>
double element_error(T given, T expected) {
  if constexpr (std::is_integral_v<T>) {
    // A double cannot hold every 64-bit integer, so the difference is taken first.
    return static_cast<double>(static_cast<std::uint64_t>(std::max(given, expected)) -
                               static_cast<std::uint64_t>(std::min(given, expected)));
  } else {
    const auto one = static_cast<double>(given);
    const auto other = static_cast<double>(expected);
    if (one == other || are_alike_nans(one, other)) return 0;
    return std::isfinite(one - other) ? std::abs(one - other) : std::numeric_limits<double>::infinity();
  }
}

// The median magnitude of the elements that are finite and not zero, from a sample.
double typical_magnitude(const Array& array) {
  constexpr std::size_t kSamples = 10007;
  std::vector<double> sizes;
  for (std::size_t i = 0; i < array.count(); i += (array.count() / kSamples) | 1) {
    if (const double size = std::abs(array.at(i)); std::isfinite(size) && size > 0) sizes.push_back(size);
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

std::string position_text(const Shape& shape, std::size_t index) {
  Shape position(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position[axis] = index % shape[axis];
  return fmt::format("[{}]", fmt::join(position, ", "));
}

}  // namespace

Tolerance default_tolerance(const Array& expected) {
  if (element_info(expected.type).kind != 'f') return {};
  const double rtol = expected.type == ElementType::float16   ? 2e-3
                      : expected.type == ElementType::float32 ? 1e-5
                                                              : 1e-12;
  return {.atol = rtol * typical_magnitude(expected), .rtol = rtol};
}

Mismatches find_mismatches(const Array& given, const Array& expected, Tolerance tolerance) {
  if (given.bytes == expected.bytes) return {};
  return with_element_type(expected.type, [&]<class T>(T) {
    Mismatches found;
    for (std::size_t i = 0, count = expected.count(); i < count; ++i) {
      const T wanted = element_at<T>(expected.bytes, i);
      const double error = element_error(element_at<T>(given.bytes, i), wanted);
      const double allowed = tolerance.atol + tolerance.rtol * std::abs(static_cast<double>(wanted));
      if (error == 0 || (std::isfinite(error) && error <= allowed)) continue;
      if (found.count++ == 0) found.first = i;
      if (error <= found.largest_error) continue;
      found.largest_error = error;
      found.worst = i;
    }
    return found;
  });
}

std::string describe_mismatches(const Mismatches& found, const Array& given, const Array& expected) {
  const auto element = [&](std::size_t index) {
    return fmt::format("at {}: got {}, expected {}", position_text(expected.shape, index),
                       given.text_at(index), expected.text_at(index));
  };
  return fmt::format("{} of {} elements differ\nthe first mismatch is {}\nthe largest error is {:.6g}, {}",
                     found.count, expected.count(), element(found.first), found.largest_error,
                     element(found.worst));
}

}  // namespace gpucensus
