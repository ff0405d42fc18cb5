// half_storage: vload_half and vstore_half, which every device has whether or not it computes in halves.
#include <fmt/core.h>

#include <cmath>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kHalfCount = 4096;
constexpr std::uint16_t kHalfSign = 0x8000;
constexpr std::uint16_t kHalfInfinity = 0x7C00;
constexpr std::uint16_t kSmallestNormalHalf = 0x0400;

// A float that lies a number of quarters of the way from a half to the next one further from zero.
struct HalfCase {
  std::uint16_t half;
  int quarters;

  float value() const {
    const float start = half_value(half);
    if (!std::isfinite(start)) return start;
    const float gap = std::abs(half_value(half | 1) - half_value(half & ~1));
    return start + std::copysign(gap * static_cast<float>(quarters) / 4, start);
  }

  std::uint16_t rounded(bool to_nearest) const {
    const bool goes_up = quarters > 2 || (quarters == 2 && half % 2 == 1);  // a tie goes to the even half
    return to_nearest && goes_up && std::isfinite(half_value(half)) ? half + 1 : half;
  }
};

// Zero, the ends of the denormal and normal ranges, infinity and NaN, then random halves.
std::vector<HalfCase> half_cases(const Promises& promises) {
  constexpr std::uint16_t kEdges[] = {0x0000, 0x0001, 0x03FF, 0x0400, 0x3BFF, 0x3C00, 0x7BFF, 0x7C00, 0x7E00};
  std::vector<HalfCase> cases;
  const auto add = [&](std::uint16_t magnitude, std::uint16_t sign, int quarters) {
    if (promises.embedded_profile && magnitude < kSmallestNormalHalf) return;  // it may be flushed to zero
    if (!promises.infinities && magnitude >= kHalfInfinity - 1) return;
    cases.push_back({static_cast<std::uint16_t>(magnitude | sign), quarters});
  };
  for (const std::uint16_t edge : kEdges) {
    for (int i = 0; i < 8; ++i) add(edge, i < 4 ? 0 : kHalfSign, i % 4);
  }
  for (Random random(1); cases.size() < kHalfCount;) {
    const auto magnitude = static_cast<std::uint16_t>(random.below(kHalfInfinity));
    const std::uint16_t sign = random.below(2) == 0 ? 0 : kHalfSign;
    add(magnitude, sign, random.between(0, 3));
  }
  return cases;
}

void expect_conversion(const char* function, float argument, float got, float expected) {
  if (got == expected || (std::isnan(got) && std::isnan(expected))) return;
  fail_wrong(fmt::format("{} of {:.9g}", function, argument), got, expected);
}

void check_halves(Workbench& bench, const Variant& kernel) {
  const Promises& promises = bench.limits().promises;
  // In the order of the kernel's results.
  const char* loads[] = {"vload_half", "vload_half4"};
  const std::pair<const char*, bool> stores[] = {{"vstore_half", promises.rounds_to_nearest},
                                                 {"vstore_half4", promises.rounds_to_nearest},
                                                 {"vstore_half_rte", true},
                                                 {"vstore_half_rtz", false}};
  const std::vector<HalfCase> cases = half_cases(promises);
  std::vector<std::uint16_t> halves;
  std::vector<float> floats;
  for (const HalfCase& one : cases) {
    halves.push_back(one.half);
    floats.push_back(one.value());
  }
  const DeviceArray<std::uint16_t> half_inputs(bench, halves);
  const DeviceArray<float> float_inputs(bench, floats);
  const auto loaded_array = poisoned_array<float>(bench, std::size(loads) * kHalfCount);
  const auto stored_array = poisoned_array<std::uint16_t>(bench, std::size(stores) * kHalfCount);
  run_items(bench, kernel, kHalfCount,
            {half_inputs.buffer(), loaded_array.buffer(), float_inputs.buffer(), stored_array.buffer(),
             u32(kHalfCount)});

  const std::vector<float> loaded = read_all(loaded_array);
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    const float value = half_value(halves[i % kHalfCount]);
    expect_conversion(loads[i / kHalfCount], value, loaded[i], value);
  }
  const std::vector<std::uint16_t> stored = read_all(stored_array);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const auto [function, to_nearest] = stores[i / kHalfCount];
    const HalfCase& one = cases[i % kHalfCount];
    expect_conversion(function, one.value(), half_value(stored[i]), half_value(one.rounded(to_nearest)));
  }
}

}  // namespace

Check plan_half_storage(Workbench& bench) {
  const Variant kernel = entry_point(bench, check_program(bench, "half_storage"), "convert_halves");
  return [&bench, kernel](Result&) { check_halves(bench, kernel); };
}

}  // namespace gpucensus
