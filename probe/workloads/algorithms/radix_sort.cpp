// radix_sort: 32-bit keys into rising order.
#include "probe/workloads/algorithms/radix_sort.hpp"

#include "probe/measure/first_launch.hpp"
#include "probe/measure/measure.hpp"
#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

using Keys = DeviceArray<std::uint32_t>;

constexpr std::size_t kGroupsPerUnit = 12;
constexpr std::size_t kMostGroups = 2048;
constexpr std::size_t kMostDigits = 256;
constexpr std::size_t kMostSortedOnHost = std::size_t{1} << 14;

std::vector<std::uint32_t> reference(std::vector<std::uint32_t> keys) {
  std::ranges::sort(keys);
  return keys;
}

// Kernels read four keys at a time.
Keys room_for(Workbench& bench, std::size_t count) { return {bench, round_up(count, 4)}; }

// The caller adds `verify`. The input is left as it is, so that every launch does the same work.
Problem sorting(Workbench& bench, const Keys& input, const Keys& sorted, std::size_t count) {
  const std::size_t most_groups = std::min(kGroupsPerUnit * bench.limits().compute_units, kMostGroups);
  const Keys spare = room_for(bench, count);
  const Keys tallies(bench, kMostDigits * (most_groups + 1));
  Problem problem{.work = static_cast<double>(count),
                  .size = std::to_string(count) + " keys",
                  .outputs = {sorted},
                  .inputs = {input}};
  problem.reset = [=](const Variant&) {
    for (const Keys& array : {sorted, spare, tallies}) array.poison();
  };
  problem.launch = [=, &bench](const Variant& variant) {
    if (count == 0) return;
    const auto [bits, held] = variant.shape;
    const std::size_t stretch = round_up(divide_up(count, most_groups), held * variant.group.x);
    const std::size_t groups = divide_up(count, stretch);
    const Variant counting = sibling(variant, bits == 8 ? "count_bytes" : "count_nibbles");
    const Variant scanning = sibling(variant, "scan");
    const auto in_groups = [&](const Variant& kernel, std::size_t how_many, Arguments arguments) {
      launch_grid(bench, kernel, {how_many * kernel.group.x}, arguments);
    };
    for (std::size_t pass = 0; pass < 32 / bits; ++pass) {
      const Buffer* from = (pass == 0 ? input : pass % 2 == 0 ? sorted : spare).buffer();
      const Buffer* to = (pass % 2 == 0 ? spare : sorted).buffer();
      in_groups(counting, groups, {from, u32(count), u32(stretch), u32(pass * bits), tallies.buffer()});
      in_groups(scanning, std::size_t{1} << bits, {tallies.buffer(), u32(groups)});
      in_groups(variant, groups, {from, u32(count), u32(stretch), u32(pass * bits), tallies.buffer(), to});
    }
  };
  return problem;
}

// Undoes the kernel `generate`: the multipliers are the inverses of its own, modulo 2^32.
std::uint32_t index_of(std::uint32_t key) {
  const std::uint32_t mixed = (key ^ key >> 16) * 0xA5CB9243U;
  return (mixed ^ mixed >> 16) * 0x0E8B2F51U;
}

// The input's keys are all different, so strictly rising keys that all come from it are the sorted input.
Problem generated_problem(Workbench& bench, const Variant& any, std::size_t count) {
  const Keys input = room_for(bench, count);
  const Keys sorted = room_for(bench, count);
  {
    const FirstLaunchScope first(bench);
    launch_line(bench, sibling(any, "generate"), count, {input.buffer(), u32(count)});
    bench.session().finish();
  }
  Problem problem = sorting(bench, input, sorted, count);
  problem.verify = [=, &bench](const Variant&) {
    std::map<std::size_t, std::vector<std::uint32_t>> samples;
    for (const ElementRun run : runs_to_check(bench.settings(), count)) samples[run.first] = sorted.read(run);
    std::size_t next = 0;
    std::int64_t last = -1;
    for (const auto& [first, keys] : samples) {
      for (next = std::max(next, first); next < first + keys.size(); ++next) {
        const std::uint32_t key = keys[next - first];
        if (key <= last || index_of(key) >= count) {
          throw Failure(Status::wrong,
                        "key " + std::to_string(next) + " is out of order, or not from the input");
        }
        last = key;
      }
    }
  };
  return problem;
}

}  // namespace

Problem sort_problem(Workbench& bench, const std::vector<std::uint32_t>& keys) {
  const Keys input = room_for(bench, keys.size());
  const Keys sorted = room_for(bench, keys.size());
  input.fill(keys);
  std::vector<std::uint32_t> expected;
  const Seconds reference_time = time_in_parts(1, [&](std::size_t) { expected = reference(keys); });
  Problem problem = sorting(bench, input, sorted, keys.size());
  problem.verify = [=](const Variant&) {
    sorted.expect(expected.size(), [&](std::size_t i) { return expected[i]; });
  };
  problem.time_reference = [=] { return reference_time; };
  return problem;
}

Plan plan_radix_sort(Workbench& bench) {
  std::vector<Variant> variants = plain_variants(bench, "radix_sort", {{{1}}, {1}});
  // The tuned shapes sort a tile on chip, in groups no larger than radix_sort.cl's MOST_GROUP.
  if (const Limits& limits = bench.limits(); !limits.takes_cpu_shapes() && limits.local_bytes >= 8192) {
    const GroupSizes groups{limits.local_bytes >= 32768 ? std::vector<Extent>{{256}, {128}}
                                                        : std::vector<Extent>{{64}}};
    add_tuned_variants(variants, bench, "radix_sort", groups);
  }
  require_some(variants);
  Plan plan{
      .variants = variants,
      .check_amount = 9001,
      .sizing = {4096, std::min(bench.array_budget_bytes() / sizeof(std::uint32_t), std::size_t{1} << 26), 0,
                 std::chrono::milliseconds(2)}};
  const auto random_keys = [&bench](std::size_t count) {
    return sort_problem(bench, random_values<std::uint32_t>(1, std::uint64_t{1} << 32, count));
  };
  plan.load = [=, &bench, any = likeliest(variants)](std::size_t count) {
    return count <= kMostSortedOnHost ? random_keys(count) : generated_problem(bench, any, count);
  };
  plan.load_job = std::bind_front(random_keys, std::size_t{1} << 18);
  return plan;
}

}  // namespace gpucensus
