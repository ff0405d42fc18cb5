// atomics: the 32-bit atomic functions on global and local memory, with every item after the same cells.
#include <fmt/core.h>

#include <algorithm>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kContenders = 8192;
constexpr std::uint32_t kCellStart = 0xAAAA5555;  // no item has this value

// Both in the order of atomics.cl.
struct AtomicCells {
  std::uint32_t sum, difference, count, exchanged, claimed, least, greatest, all_bits, any_bits, parity;
};
struct AtomicReturns {
  std::uint32_t count, exchanged, claimed;
};

// The items that shared one set of cells.
struct Contest {
  const char* memory;
  std::span<const std::uint32_t> values;
  std::span<const AtomicReturns> returns;
  AtomicCells cells;

  // These functions leave the same value whatever the order of the items.
  void check_totals(bool extended) const {
    constexpr std::uint32_t s = kCellStart;
    AtomicCells expected{s, s, s, s, s, s, s, s, s, s};
    for (const std::uint32_t value : values) {
      expected.sum += value;
      expected.difference -= value;
      expected.count += 1;
      expected.least = std::min(expected.least, value);
      expected.greatest = std::max(expected.greatest, value);
      expected.all_bits &= ~(1U << (value % 29));
      expected.any_bits |= 1U << (value % 29);
      expected.parity ^= value;
    }
    const auto expect = [&](const char* function, std::uint32_t AtomicCells::* cell) {
      if (cells.*cell != expected.*cell)
        fail_wrong(fmt::format("the result of {} in {} memory", function, memory), cells.*cell,
                   expected.*cell);
    };
    expect("atomic_add", &AtomicCells::sum);
    expect("atomic_sub", &AtomicCells::difference);
    expect("atomic_inc", &AtomicCells::count);
    if (!extended) return;
    expect("atomic_min", &AtomicCells::least);
    expect("atomic_max", &AtomicCells::greatest);
    expect("atomic_and", &AtomicCells::all_bits);
    expect("atomic_or", &AtomicCells::any_bits);
    expect("atomic_xor", &AtomicCells::parity);
  }

  // What the functions gave back has to fit some order of the items.
  void check_returns() const {
    std::vector<std::uint32_t> counts;
    std::vector<std::uint32_t> put_in{kCellStart};
    std::vector<std::uint32_t> taken_out{cells.exchanged};
    std::size_t winners = 0;
    bool all_saw_the_winner = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
      counts.push_back(returns[i].count - kCellStart);
      put_in.push_back(values[i]);
      taken_out.push_back(returns[i].exchanged);
      const bool won = returns[i].claimed == kCellStart;
      winners += won ? 1 : 0;
      all_saw_the_winner &= (won ? values[i] : returns[i].claimed) == cells.claimed;
    }
    for (auto* list : {&counts, &put_in, &taken_out}) std::ranges::sort(*list);
    require(std::ranges::adjacent_find(counts) == counts.end() && counts.back() == values.size() - 1,
            "atomic_inc did not give each item a number of its own");
    require(put_in == taken_out, "atomic_xchg lost a value");
    require(winners == 1 && all_saw_the_winner, "atomic_cmpxchg did not choose exactly one item");
  }

  void require(bool holds, const char* fault) const {
    if (!holds) throw Failure(Status::wrong, fmt::format("{} in {} memory", fault, memory));
  }
};

void check_atomics(Workbench& bench, const Variant& kernel) {
  const std::size_t group = kernel.group.area();
  const auto values = random_values<std::uint32_t>(1, std::uint64_t{1} << 32, kContenders);
  const DeviceArray<std::uint32_t> inputs(bench, values);
  const DeviceArray<AtomicCells> global_cells(bench, 1);
  global_cells.fill_bytes(std::as_bytes(std::span(&kCellStart, 1)));
  const auto group_cells = poisoned_array<AtomicCells>(bench, kContenders / group);
  const auto global_returns = poisoned_array<AtomicReturns>(bench, kContenders);
  const auto local_returns = poisoned_array<AtomicReturns>(bench, kContenders);
  run_items(bench, kernel, kContenders,
            {inputs.buffer(), kCellStart, global_cells.buffer(), global_returns.buffer(),
             group_cells.buffer(), local_returns.buffer()});

  const auto check_contest = [&](const Contest& contest) {
    contest.check_totals(bench.limits().promises.extended_atomics);
    contest.check_returns();
  };
  check_contest({"global", values, read_all(global_returns), read_all(global_cells).front()});
  const std::vector<AtomicReturns> returns = read_all(local_returns);
  const std::vector<AtomicCells> cells = read_all(group_cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    check_contest({"local", std::span(values).subspan(i * group, group),
                   std::span(returns).subspan(i * group, group), cells[i]});
  }
}

}  // namespace

Check plan_atomics(Workbench& bench) {
  if (!bench.limits().promises.base_atomics)
    throw Failure(Status::unsupported, "the device has no atomic functions");
  const Variant kernel = entry_point(bench, check_program(bench, "atomics"), "contend", 256);
  return [&bench, kernel](Result& result) {
    check_atomics(bench, kernel);
    if (!bench.limits().promises.extended_atomics) result.detail = "not offered: the extended atomics";
  };
}

}  // namespace gpucensus
