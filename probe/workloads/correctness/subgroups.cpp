// subgroups: broadcast, reduce, scan and shuffle. The driver chooses which items form a subgroup.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kSubgroupItems = 1024;
constexpr std::uint32_t kSubgroupValueBound = 4096;  // so that a sum is exact as a float

// What one item wrote, in the order of subgroups.cl.
struct LaneRecord {
  std::uint32_t subgroup, lane, size;
  std::uint32_t broadcast, sum, largest, inclusive_sum, exclusive_sum, shuffled;
};

struct Lane {
  std::uint32_t value;
  LaneRecord record;
};

void check_subgroup(std::vector<Lane> lanes, bool shuffles) {
  std::ranges::sort(lanes, {}, [](const Lane& lane) { return lane.record.lane; });
  std::uint32_t sum = 0;
  std::uint32_t largest = 0;
  for (const Lane& lane : lanes) {
    sum += lane.value;
    largest = std::max(largest, lane.value);
  }
  const std::size_t size = lanes.size();
  std::uint32_t sum_before = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const auto expect = [&](const char* function, std::uint32_t got, std::uint32_t expected) {
      if (got != expected) fail_wrong(fmt::format("{} in lane {} of {}", function, i, size), got, expected);
    };
    const auto& [value, record] = lanes[i];
    expect("get_sub_group_size", record.size, u32(size));
    expect("get_sub_group_local_id", record.lane, u32(i));
    expect("sub_group_broadcast", record.broadcast, lanes[size / 2].value);
    expect("sub_group_reduce_add", record.sum, sum);
    expect("sub_group_reduce_max", record.largest, largest);
    expect("sub_group_scan_exclusive_add", record.exclusive_sum, sum_before);
    sum_before += value;
    expect("sub_group_scan_inclusive_add", record.inclusive_sum, sum_before);
    if (shuffles) expect("the shuffle", record.shuffled, lanes[(5 * i + 1) % size].value);
  }
}

}  // namespace

Check plan_subgroups(Workbench& bench) {
  if (!bench.limits().promises.subgroups) throw Failure(Status::unsupported, "the device has no subgroups");
  const std::string& shuffle = bench.limits().promises.subgroup_shuffle;
  const bool shuffles = !shuffle.empty();
  Program& program = check_program(bench, "subgroups", shuffles ? "SHUFFLE=" + shuffle : "");
  return [&bench, shuffles, kernel = entry_point(bench, program, "exchange", 128)](Result& result) {
    const auto values = random_values<std::uint32_t>(1, kSubgroupValueBound, kSubgroupItems);
    const DeviceArray<std::uint32_t> inputs(bench, values);
    const auto outputs = poisoned_array<LaneRecord>(bench, kSubgroupItems);
    run_items(bench, kernel, kSubgroupItems, {inputs.buffer(), outputs.buffer()});

    const std::vector<LaneRecord> records = read_all(outputs);
    std::map<std::pair<std::size_t, std::uint32_t>, std::vector<Lane>> subgroups;
    for (std::size_t i = 0; i < kSubgroupItems; ++i)
      subgroups[{i / kernel.group.area(), records[i].subgroup}].push_back({values[i], records[i]});
    for (const auto& [place, lanes] : subgroups) check_subgroup(lanes, shuffles);
    result.metrics["subgroup_size"] = records.front().size;
    if (!shuffles) result.detail = "not offered: shuffle";
  };
}

}  // namespace gpucensus
