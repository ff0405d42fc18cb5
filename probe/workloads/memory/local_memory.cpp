// local_memory: the rate of reads from the memory that a group shares.
#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr int kRounds = 100;
constexpr std::size_t kReadsPerRound = 16;
constexpr std::size_t kStarts = 128;
constexpr std::size_t kWidest = 16;

// The output repeats after kStarts vectors.
std::vector<std::uint32_t> reference(const std::vector<std::uint32_t>& tile, std::size_t lanes) {
  const std::size_t period = kStarts * lanes;
  std::vector<std::uint32_t> one_round(period);
  std::vector<std::uint32_t> sums(period);
  for (std::size_t i = 0; i < period; ++i) {
    for (std::size_t read = 0; read < kReadsPerRound; ++read) one_round[i] += tile[i + 8 * read * lanes];
  }
  for (std::size_t i = 0; i < period; ++i) {
    for (std::size_t round = 0; round < kRounds; ++round) sums[i] += one_round[(i + round * lanes) % period];
  }
  return sums;
}

}  // namespace

Plan plan_local_memory(Workbench& bench) {
  const auto load = [&bench,
                     values = random_values<std::uint32_t>(1, 1U << 31, 256 * kWidest)](std::size_t count) {
    const DeviceArray<std::uint32_t> tile(bench, values);
    const DeviceArray<std::uint32_t> out(bench, count);
    Problem problem{.work = static_cast<double>(out.size_bytes()) * kRounds * kReadsPerRound,
                    .size = std::to_string(count) + " sums",
                    .outputs = {out}};
    problem.launch = [=, &bench](const Variant& variant) {
      const std::size_t items = count / variant.shape.x;
      launch_line(bench, variant, items, {tile.buffer(), out.buffer(), u32(items), kRounds});
    };
    problem.verify = [=](const Variant& variant) {
      const std::vector<std::uint32_t> sums = reference(values, variant.shape.x);
      out.expect(count, [&](std::size_t i) { return sums[i % sums.size()]; });
    };
    return problem;
  };
  return {.variants = variants_of(bench, "local_memory", {{{128}, {64}}, {32}}),
          .check_amount = 9 * kWidest,
          .sizing = {256 * bench.limits().compute_units, bench.array_budget_bytes() / sizeof(std::uint32_t)},
          .load = load};
}

}  // namespace gpucensus
