// Times every form twice, then the other group sizes of the promising forms, and the leaders again.
#include "probe/measure/search.hpp"

#include <algorithm>
#include <map>

namespace gpucensus {

Search search(std::span<const Variant> variants, const std::function<Seconds(const Variant&)>& time) {
  constexpr double kPromising = 1.3;
  constexpr double kClose = 1.15;
  constexpr std::size_t kFinalists = 3;
  Search found{0, std::vector<std::optional<Seconds>>(variants.size())};
  if (variants.size() == 1) return found;

  // Other work on the machine only ever adds time, so the least of several timings is the best.
  const auto try_variant = [&](std::size_t index) {
    const Seconds taken = time(variants[index]);
    found.times[index] = std::min(taken, found.times[index].value_or(taken));
    if (*found.times[index] < *found.times[found.best]) found.best = index;
  };
  const auto within = [&](std::size_t index, double margin) {
    return found.times[index] && *found.times[index] <= margin * *found.times[found.best];
  };

  std::map<std::string, std::size_t> first_of_form;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (first_of_form.try_emplace(variants[i].form, i).second) try_variant(i);
  }
  for (const auto& [form, first] : first_of_form) try_variant(first);  // one stall must not rule a form out
  std::vector<std::size_t> leaders;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const bool reported = !variants[i].metric.empty();
    if (reported || (!found.times[i] && within(first_of_form[variants[i].form], kPromising))) try_variant(i);
    if (found.times[i]) leaders.push_back(i);
  }
  std::erase_if(leaders, [&](std::size_t index) { return !within(index, kClose); });
  std::ranges::sort(leaders, {}, [&](std::size_t index) { return *found.times[index]; });
  leaders.resize(leaders.size() > 1 ? std::min(leaders.size(), kFinalists) : 0);
  std::ranges::for_each(leaders, try_variant);
  return found;
}

}  // namespace gpucensus
