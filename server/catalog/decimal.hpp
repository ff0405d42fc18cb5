// A figure to seven significant digits, in four bytes. Unlike a float it gives 66.2 back as 66.2, so a
// rule such as fp32>=66.2 has the same verdict in the registry as on the report.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstdint>

namespace gpucensus::catalog {

class Decimal {
 public:
  Decimal() = default;

  // Clamped to the range from 0 to just under 1e22.
  explicit Decimal(double value) {
    if (!(value >= 1e-15)) return;
    int exponent = std::min(static_cast<int>(std::floor(std::log10(value))) - 6, kHighestExponent);
    double digits = std::round(scaled(value, -exponent));
    if (digits >= 1e7 && exponent < kHighestExponent) digits = std::round(scaled(value, -++exponent));
    bits_ = static_cast<std::uint32_t>(exponent + kBias) << 24 |
            static_cast<std::uint32_t>(std::min(digits, 9'999'999.0));
  }

  double value() const { return scaled(bits_ & 0xFFFFFF, static_cast<int>(bits_ >> 24) - kBias); }
  auto operator<=>(const Decimal&) const = default;

 private:
  static constexpr int kBias = 22;  // powers of ten up to this one are exact doubles
  static constexpr int kHighestExponent = 15;

  static double scaled(double number, int exponent) {
    static constexpr auto kPowers = [] {
      std::array<double, kBias + 1> powers{1};
      for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
      return powers;
    }();
    return exponent < 0 ? number / kPowers.at(-exponent) : number * kPowers.at(exponent);
  }

  std::uint32_t bits_ = 0;
};

}  // namespace gpucensus::catalog
