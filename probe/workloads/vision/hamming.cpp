// hamming: brute-force matching of binary descriptors.
#include <bit>

#include "probe/measure/random.hpp"
#include "probe/workloads/plans.hpp"
#include "probe/workloads/vision/features.hpp"

namespace gpucensus {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t kCandidates = 2048;
constexpr std::size_t kDistinctQueries = 61;

std::uint32_t reference(const std::uint32_t* query, const Words& candidates) {
  std::uint32_t best = ~0U;
  for (std::size_t index = 0; index * kDescriptorWords < candidates.size(); ++index) {
    std::uint32_t distance = 0;
    for (std::size_t i = 0; i < kDescriptorWords; ++i)
      distance += std::popcount(query[i] ^ candidates[index * kDescriptorWords + i]);
    best = std::min(best, distance << kMatchIndexBits | u32(index));
  }
  return best;
}

// Candidates from all over the list, the first and last among them, with a quarter of their bits flipped.
Words make_queries(const Words& candidates) {
  Random random(2);
  Words queries;
  for (std::size_t query = 0; query < kDistinctQueries; ++query) {
    const std::size_t source = query * (kCandidates - 1) / (kDistinctQueries - 1);
    for (std::size_t i = 0; i < kDescriptorWords; ++i) {
      const std::uint32_t half = random.next();
      queries.push_back(candidates[source * kDescriptorWords + i] ^ (half & random.next()));
    }
  }
  return queries;
}

}  // namespace

void launch_matching(Workbench& bench, const Variant& variant, const DeviceArray<std::uint32_t>& queries,
                     const DeviceArray<std::uint32_t>& candidates,
                     const DeviceArray<std::uint32_t>& matches) {
  launch_line(bench, variant, divide_up(matches.size(), variant.shape.area()),
              {queries.buffer(), u32(matches.size()), candidates.buffer(),
               u32(candidates.size() / kDescriptorWords), matches.buffer()});
}

Plan plan_hamming(Workbench& bench) {
  const Words candidate_words =
      random_values<std::uint32_t>(1, std::uint64_t{1} << 32, kCandidates * kDescriptorWords);
  const Words query_words = make_queries(candidate_words);
  const auto match = [=](std::size_t query) {
    return reference(&query_words[query % kDistinctQueries * kDescriptorWords], candidate_words);
  };
  Words expected(kDistinctQueries);
  for (std::size_t query = 0; query < expected.size(); ++query) expected[query] = match(query);

  Plan plan{.variants = variants_of(bench, "hamming", {{{128}, {64}}, {1}}),
            .check_amount = 19,
            .sizing = {16 * bench.limits().compute_units, bench.array_budget_bytes() / sizeof(Descriptor)}};
  plan.load = [=, &bench](std::size_t count) {
    const DeviceArray<std::uint32_t> queries(bench, count * kDescriptorWords, query_words);
    const DeviceArray<std::uint32_t> candidates(bench, candidate_words);
    const DeviceArray<std::uint32_t> matches(bench, count);
    Problem problem{.work = static_cast<double>(count) * kCandidates,
                    .size = std::to_string(count) + " x " + std::to_string(kCandidates) + " descriptors",
                    .outputs = {matches},
                    .inputs = {queries, candidates}};
    problem.launch = [=, &bench](const Variant& variant) {
      launch_matching(bench, variant, queries, candidates, matches);
    };
    problem.verify = [=](const Variant&) {
      matches.expect(count, [&](std::size_t i) { return expected[i % kDistinctQueries]; });
    };
    problem.time_reference = [=] { return time_each(count, match); };
    return problem;
  };
  plan.load_job = std::bind_front(plan.load, kCandidates);
  return plan;
}

}  // namespace gpucensus
