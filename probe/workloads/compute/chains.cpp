// The reference for integer chains.
#include "probe/workloads/compute/chains.hpp"

namespace gpucensus {

Chains<std::uint32_t> replayed_chains(std::uint32_t (*step)(std::uint32_t x, std::uint32_t a,
                                                            std::uint32_t b)) {
  // Odd multipliers with no zero byte, so that no chain comes to rest.
  Chains<std::uint32_t> chains{{0x9E3779B1, 0x7F4A7C15, 0x85EBCA6B, 0x165667B3},
                               random_values<std::uint32_t>(3, std::uint64_t{1} << 32, kChainStarts)};
  const auto [a, b, c, d] = chains.operands;
  chains.ends = chains.starts;
  for (int pair = 0; pair < kChainPairs; ++pair) {
    for (std::uint32_t& x : chains.ends) x = step(step(x, a, b), c, d);
  }
  return chains;
}

}  // namespace gpucensus
