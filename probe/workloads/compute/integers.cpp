// int32 and int8_dot: peak integer rates. Integers wrap and so stay exact: the host replays the same steps.
#include "probe/workloads/compute/chains.hpp"
#include "probe/workloads/plans.hpp"

namespace gpucensus {
namespace {

using Word = std::uint32_t;

Chains<Word> replayed_chains(Word (*step)(Word x, Word a, Word b), double operations_per_step) {
  // Odd multipliers with no zero byte, so that no chain comes to rest.
  const std::vector<Word> starts = random_values<Word>(3, std::uint64_t{1} << 32, kChainStarts);
  Chains<Word> chains{{0x9E3779B1, 0x7F4A7C15, 0x85EBCA6B, 0x165667B3}, starts, starts, operations_per_step};
  const auto [a, b, c, d] = chains.operands;
  for (int pair = 0; pair < kChainPairs; ++pair) {
    for (Word& x : chains.ends) x = step(step(x, a, b), c, d);
  }
  return chains;
}

Word multiply_add(Word x, Word a, Word b) { return x * a + b; }

Word add_dot(Word x, Word a, Word /*b*/) {
  Word sum = x;
  for (int shift = 0; shift < 32; shift += 8) sum += ((x >> shift) & 255) * ((a >> shift) & 255);
  return sum;
}

// How the program multiplies bytes. int8_dot.cl marks an instruction with an entry point of that name.
std::string dot_method(Program& program) {
  for (const std::string instruction : {"dp4a", "khr", "qcom", "arm"}) {
    if (program.find_kernel("uses_" + instruction) != nullptr) return instruction;
  }
  return "shifts";
}

}  // namespace

Plan plan_int32(Workbench& bench) { return chains_plan(bench, "int32", replayed_chains(multiply_add, 2)); }

Plan plan_int8_dot(Workbench& bench) {
  Plan plan = chains_plan(bench, "int8_dot", replayed_chains(add_dot, 8));
  if (bench.limits().takes_cpu_shapes() && bench.limits().advertises_dot)
    add_tuned_variants(plan.variants, bench, "int8_dot", {.cpu = {64}}, "BY_INSTRUCTION=1", " in words");
  for (Variant& variant : plan.variants) {
    variant.metric = dot_method(*variant.program);
    variant.form += " by " + variant.metric;
  }
  return plan;
}

}  // namespace gpucensus
