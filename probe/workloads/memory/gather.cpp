// gather: indexed reads from a table far larger than the caches. An index, a read and a write count 12 bytes.
#include <bit>

#include "probe/workloads/memory/streaming.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {

Plan plan_gather(Workbench& bench) {
  constexpr std::size_t kLeastTableFloats = std::size_t{64} << 20;
  Plan plan = streaming_plan(bench, "gather");
  const std::size_t table_floats =
      std::min(plan.sizing.largest, std::bit_ceil(std::max(plan.sizing.uncached, kLeastTableFloats)));
  plan.sizing.uncached /= 8;  // each float read brings a whole cache line with it
  const auto kept_table = std::make_shared<std::optional<DeviceArray<float>>>();
  plan.load = [=, &bench](std::size_t count) {
    const auto values = random_values<float>(1, kValueBound);
    const auto places = random_values<std::uint32_t>(2, table_floats);
    if (!*kept_table) kept_table->emplace(bench, table_floats, values);
    const DeviceArray<float> table = **kept_table;
    const DeviceArray<std::uint32_t> indices(bench, count, places);
    const DeviceArray<float> out(bench, count);
    const std::uint32_t mask = u32(table_floats - 1);
    Problem problem = streaming_problem(3, out);
    problem.size = std::to_string(count) + " reads from " + bytes_in_words(table.size_bytes());
    problem.launch = [=, &bench](const Variant& variant) {
      launch_line(bench, variant, count / variant.shape.x,
                  {table.buffer(), mask, indices.buffer(), out.buffer(), u32(count)});
    };
    problem.verify = [=](const Variant&) {
      out.expect(count,
                 [&](std::size_t i) { return values[((places[i % kPeriod] + 61 * i) & mask) % kPeriod]; });
    };
    return problem;
  };
  return plan;
}

}  // namespace gpucensus
