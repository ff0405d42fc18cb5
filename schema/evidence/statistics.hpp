// The two ways in which many answers become one: the commonest and the median.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

namespace gpucensus {

// Keeps the items that have the commonest key. In a tie, the key of the earliest item wins.
template <class T, class Key>
void keep_commonest(std::vector<const T*>& items, Key key) {
  const auto same = [&](const T* a, const T* b) { return std::invoke(key, *a) == std::invoke(key, *b); };
  const T* best = nullptr;
  std::ptrdiff_t most = 0;
  for (const T* item : items) {
    const auto count = std::ranges::count_if(items, [&](const T* other) { return same(item, other); });
    if (count > most) {
      best = item;
      most = count;
    }
    if (2 * most >= std::ssize(items)) break;
  }
  if (most < std::ssize(items)) std::erase_if(items, [&](const T* other) { return !same(best, other); });
}

// Sorts the values, of which there must be at least one.
inline double median_of(std::vector<double>& values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

}  // namespace gpucensus
