// Picks the fastest variant with few timings. Knows nothing of devices.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "probe/measure/variants.hpp"

namespace gpucensus {

struct Search {
  std::size_t best = 0;
  std::vector<std::optional<Seconds>> times;  // for each variant that was worth timing
};

Search search(std::span<const Variant> variants, const std::function<Seconds(const Variant&)>& time);

}  // namespace gpucensus
