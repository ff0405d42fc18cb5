// What the workloads that stream through global memory share.
#pragma once

#include "probe/measure/plan.hpp"
#include "probe/measure/random.hpp"

namespace gpucensus {

// Sums of a few thousand such values are exact as floats.
inline constexpr std::uint32_t kValueBound = 1024;

// Arrays come in whole blocks of this many floats, so that every shape divides them.
inline constexpr std::size_t kBlockFloats = 4096;

// A plan whose amount is the number of floats in each array. The caller adds `load`.
Plan streaming_plan(Workbench& bench, const std::string& name, const GroupSizes& groups = kLineGroups);

// Work and size for that many arrays as large as `output`. The caller adds `launch` and `verify`.
Problem streaming_problem(int arrays, const DeviceBytes& output);

std::string bytes_in_words(std::size_t size_bytes);

}  // namespace gpucensus
