// Spelling suggestions by edit distance.
#include "schema/spelling.hpp"

#include <numeric>
#include <vector>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

void Speller::offer(std::string_view name, std::string_view also) {
  for (const std::string_view form : {name, also}) {
    const std::size_t gap = std::max(form.size(), typed_.size()) - std::min(form.size(), typed_.size());
    if (form.empty() || gap >= distance_) continue;
    if (const std::size_t distance = edit_distance(typed_, form); distance < distance_) {
      distance_ = distance;
      nearest_ = name;
    }
  }
}

}  // namespace gpucensus
