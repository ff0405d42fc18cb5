// The host's side of chains.h, for any type of number.
#pragma once

#include <array>

#include "probe/measure/plan.hpp"
#include "probe/measure/random.hpp"

namespace gpucensus {

inline constexpr int kChainRounds = 32;
inline constexpr int kChainPairs = 32 * kChainRounds;
inline constexpr std::size_t kChainStarts = 61;

template <class T>
struct Chains {
  std::array<T, 4> operands;  // a and b of the first step of a pair, then of the second
  std::vector<T> starts;
  std::vector<T> ends;  // what each start becomes after kChainPairs pairs
  double operations_per_step = 2;
};

// Each pair of steps is (-2x - 2) / -2 - 1/2, which is x + 1/2: exact even in half precision, and a count of
// the steps that were run. A step adds its own factor, since a GPU fetches two registers a cycle more easily
// than three. `encode` turns a value into an element.
template <class T>
Chains<T> counting_chains(T (*encode)(double)) {
  Chains<T> chains{{encode(-2), encode(-2), encode(-0.5), encode(-0.5)}};
  for (const int start : random_values<int>(3, 900, kChainStarts)) {
    chains.starts.push_back(encode(-start));
    chains.ends.push_back(encode(0.5 * kChainPairs - start));
  }
  return chains;
}

template <class T>
Plan chains_plan(Workbench& bench, const std::string& name, const Chains<T>& chains) {
  constexpr std::size_t kWidest = 16;
  constexpr std::size_t kEveryShapeDivides = 192;
  // The size is a multiple of the compute units, so that none of them idles at the end.
  const std::size_t smallest = kEveryShapeDivides * bench.limits().compute_units;
  std::vector<T> repeated;
  for (const T operand : chains.operands) repeated.insert(repeated.end(), kWidest, operand);
  const auto load = [&bench, chains, operands = DeviceArray<T>(bench, repeated)](std::size_t count) {
    const DeviceArray<T> in(bench, count, chains.starts);
    const DeviceArray<T> out(bench, count);
    return Problem{.work = static_cast<double>(count) * 2 * kChainPairs * chains.operations_per_step,
                   .size = std::to_string(count) + " chains",
                   .launch =
                       [=, &bench](const Variant& variant) {
                         const std::size_t items = count / variant.shape.area();
                         launch_line(
                             bench, variant, items,
                             {in.buffer(), out.buffer(), operands.buffer(), u32(items), kChainRounds});
                       },
                   .verify =
                       [=](const Variant&) {
                         out.expect(count, [&](std::size_t i) { return chains.ends[i % kChainStarts]; });
                       },
                   .outputs = {out}};
  };
  return {.variants = variants_of(bench, name, {{{256}, {128}, {64}}, {4}}),
          .check_amount = kEveryShapeDivides,
          .sizing = {smallest, bench.array_budget_bytes() / sizeof(T), 0, std::chrono::milliseconds(3)},
          .load = load};
}

}  // namespace gpucensus
