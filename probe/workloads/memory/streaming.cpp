// Sizes arrays so that caches stay out of a memory figure.
#include "probe/workloads/memory/streaming.hpp"

#include <fmt/core.h>

namespace gpucensus {

Plan streaming_plan(Workbench& bench, const std::string& name, const GroupSizes& groups) {
  // Drivers understate their caches: NVIDIA's OpenCL counts the first level only.
  constexpr std::uint64_t kLeastUncachedBytes = 64 << 20;
  const std::uint64_t uncached_bytes = std::max(4 * bench.limits().cache_bytes, kLeastUncachedBytes);
  return {.variants = variants_of(bench, name, groups),
          .check_amount = 5 * kBlockFloats,
          .sizing = {.smallest = 4 * kBlockFloats,
                     .largest = bench.array_budget_bytes() / sizeof(float),
                     .uncached = static_cast<std::size_t>(uncached_bytes / sizeof(float))},
          .ceiling = bench.limits().memory_bytes_per_second};
}

Problem streaming_problem(int arrays, const DeviceBytes& output) {
  return {.work = arrays * static_cast<double>(output.size_bytes()),
          .size = fmt::format("{} x {}", arrays, bytes_in_words(output.size_bytes())),
          .outputs = {output}};
}

std::string bytes_in_words(std::size_t size_bytes) {
  return size_bytes >= 1 << 20 ? fmt::format("{} MiB", size_bytes >> 20)
                               : fmt::format("{} KiB", size_bytes >> 10);
}

}  // namespace gpucensus
