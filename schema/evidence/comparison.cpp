// Pairs the devices of two reports, and their results.
#include "schema/evidence/comparison.hpp"

namespace gpucensus {
namespace {

// Each test in turn pairs what it can of what is left.
template <class Pair, class T>
std::vector<Pair> pair_up(const std::vector<T>& before, const std::vector<T>& after,
                          std::initializer_list<bool (*)(const T&, const T&)> tests) {
  std::vector<Pair> pairs(before.size());
  std::ranges::transform(before, pairs.begin(), [](const T& item) { return Pair{&item}; });
  std::vector<const T*> left(after.size());
  std::ranges::transform(after, left.begin(), [](const T& item) { return &item; });
  for (const auto alike : tests) {
    for (Pair& pair : pairs) {
      const auto match =
          std::ranges::find_if(left, [&](const T* item) { return alike(*pair.before, *item); });
      if (pair.after || match == left.end()) continue;
      pair.after = *match;
      left.erase(match);
    }
  }
  for (const T* item : left) pairs.push_back({nullptr, item});
  return pairs;
}

std::optional<ChangeKind> change_in(const ResultPair& pair) {
  const auto before = pair.before ? outcome_of(*pair.before) : std::nullopt;
  const auto after = pair.after ? outcome_of(*pair.after) : std::nullopt;
  return before && after ? change_between(*before, *after) : std::nullopt;
}

}  // namespace

std::vector<DevicePair> compare_reports(const Report& before, const Report& after) {
  using D = const Device&;
  auto pairs =
      pair_up<DevicePair, Device>(before.devices, after.devices,
                                  {[](D a, D b) { return a.api == b.api && a.name == b.name; },
                                   [](D a, D b) { return a.api == b.api && a.type == b.type; },
                                   [](D a, D b) { return a.type == b.type; }, [](D, D) { return true; }});
  const auto same_workload = [](const Result& a, const Result& b) { return a.workload == b.workload; };
  for (DevicePair& pair : pairs) {
    if (!pair.before || !pair.after) continue;
    pair.results = pair_up<ResultPair, Result>(pair.before->results, pair.after->results, {same_workload});
    if (!is_from_probe(before) || !is_from_probe(after)) continue;
    for (ResultPair& results : pair.results) results.change = change_in(results);
  }
  return pairs;
}

}  // namespace gpucensus
