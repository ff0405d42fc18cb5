// Reads single elements of an array, whatever their type.
#include "probe/suite/array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probe/workloads/correctness/check.hpp"

namespace gpucensus {

Half::operator double() const { return half_value(bits); }

Half Half::nearest(double value) {
  constexpr int kFractionBits = 10;
  constexpr int kLeastExponent = -14;
  constexpr double kInfinityBits = 0x7C00;
  if (std::isnan(value)) return {0x7E00};
  const double size = std::min(std::abs(value), 65536.0);
  const int exponent = size == 0 ? kLeastExponent : std::max(std::ilogb(size), kLeastExponent);
  // The significand's leading bit adds one to the exponent's field, and so does a carry from rounding.
  const double bits = std::nearbyint(std::ldexp(size, kFractionBits - exponent)) +
                      ((exponent - kLeastExponent) << kFractionBits);
  return {static_cast<std::uint16_t>(std::min(bits, kInfinityBits) + (std::signbit(value) ? 0x8000 : 0))};
}

std::optional<std::size_t> size_within(const Shape& shape, std::size_t element_bytes,
                                       std::size_t limit_bytes) {
  if (std::ranges::count(shape, 0) != 0) return 0;
  std::size_t size = element_bytes;
  for (const std::size_t side : shape) {
    if (side > limit_bytes / size) return std::nullopt;
    size *= side;
  }
  return size <= limit_bytes ? std::optional(size) : std::nullopt;
}

double Array::at(std::size_t index) const {
  return with_element_type(type,
                           [&]<class T>(T) { return static_cast<double>(element_at<T>(bytes, index)); });
}

std::string Array::text_at(std::size_t index) const {
  return with_element_type(type, [&]<class T>(T) {
    const T element = element_at<T>(bytes, index);
    if constexpr (std::is_same_v<T, Half>) {
      return fmt::format("{}", half_value(element.bits));
    } else {
      return fmt::format("{}", +element);
    }
  });
}

}  // namespace gpucensus
