// Seeded random numbers that are the same on every platform.
#pragma once

#include <cstdint>
#include <vector>

namespace gpucensus {

// The standard distributions differ between libraries, so inputs come from a plain congruential generator.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) { next(); }

  std::uint32_t next() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::uint32_t>((state_ ^ (state_ >> 22)) >> 32);
  }

  // `bound` is at most 2^32.
  std::size_t below(std::uint64_t bound) { return static_cast<std::size_t>((next() * bound) >> 32); }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }

 private:
  std::uint64_t state_;
};

// The length at which large inputs repeat. Being prime, it shares no factor with a stride or a group size.
inline constexpr std::size_t kPeriod = 16381;

// Whole numbers below `bound`, so that sums of them are exact as floats too.
template <class T>
std::vector<T> random_values(std::uint64_t seed, std::uint64_t bound, std::size_t count = kPeriod) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.below(bound));
  return values;
}

}  // namespace gpucensus
