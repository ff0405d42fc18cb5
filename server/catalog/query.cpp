// One pass over the rows gives the matches and the facets; only the page asked for is sorted.
#include "server/catalog/query.hpp"

#include <limits>
#include <numeric>
#include <unordered_map>

#include "schema/text.hpp"

namespace gpucensus::catalog {
namespace {

// A number is not found at the end of a longer one: "adreno 650" is no SM8650.
bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (at == 0 || !is_digit(word[0]) || !is_digit(text[at - 1])) return true;
  }
  return false;
}

class Search {
 public:
  explicit Search(std::string_view text) {
    while (!text.empty()) {
      const std::string_view word = text.substr(0, text.find(' '));
      text.remove_prefix(std::min(text.size(), word.size() + 1));
      if (std::string letters = searchable(word); !letters.empty()) {
        pairs_ |= letter_pairs(letters);
        words_.push_back(std::move(letters));
      }
    }
  }

  // Pairs come first, in a pass of their own, so that the texts of the rest can be fetched together.
  std::vector<std::uint32_t> places_in(std::span<const Row> rows) const {
    std::vector<std::uint32_t> places(rows.size());
    std::iota(places.begin(), places.end(), 0);
    if (words_.empty()) return places;
    std::erase_if(places, [&](std::uint32_t place) { return (rows[place].pairs & pairs_) != pairs_; });
    for (const std::uint32_t place : places) __builtin_prefetch(rows[place].entry->search_text.data());
    for (const std::string& word : words_) {
      std::erase_if(places,
                    [&](std::uint32_t place) { return !has_word(rows[place].entry->search_text, word); });
    }
    return places;
  }

 private:
  std::vector<std::string> words_;
  LetterPairs pairs_;
};

// Counts the vendors met, and remembers which the filter allows.
class Vendors {
 public:
  struct Vendor {
    Text name;
    bool allowed = true;
    std::int32_t count = 0;
  };

  explicit Vendors(std::span<const std::string> wanted) {
    for (const std::string& name : wanted) wanted_.push_back(searchable(name));
  }

  Vendor& operator[](Text name) {
    Vendor*& recent = recent_[name.number() % recent_.size()];
    if (recent && recent->name == name) return *recent;
    const auto [place, fresh] = all_.try_emplace(name, Vendor{name});
    if (fresh && !wanted_.empty())
      place->second.allowed = std::ranges::count(wanted_, searchable(name.str())) != 0;
    return *(recent = &place->second);
  }

  std::vector<std::pair<Text, std::int32_t>> counts() const {
    std::vector<std::pair<Text, std::int32_t>> result;
    for (const auto& [name, vendor] : all_) {
      if (vendor.count > 0 && !name.empty()) result.emplace_back(name, vendor.count);
    }
    std::ranges::sort(result, {}, [](const auto& vendor) {
      return std::pair(-vendor.second, std::string_view(vendor.first.str()));
    });
    return result;
  }

 private:
  std::vector<std::string> wanted_;
  std::unordered_map<Text, Vendor> all_;
  std::array<Vendor*, 1024> recent_{};
};

// Lower comes first. An entry without the figure comes last in either direction.
double key_of(const Index& index, std::size_t place, const Order& order, Verdict verdict) {
  const Row& row = index.rows()[place];
  const double sign = order.reversed ? -1 : 1;
  switch (order.key) {
    case Order::Key::name:
      return 0;
    case Order::Key::support:
      return sign * index.labels()[place].support;
    case Order::Key::verdict:
      return sign * (static_cast<int>(verdict) * 8 + index.labels()[place].support);
    case Order::Key::reports:
      return -sign * row.reports;
    case Order::Key::updated:
      return -sign * static_cast<double>(row.updated);
    case Order::Key::figure:
      break;
  }
  const double figure = index.figures(*order.workload)[place].value();
  if (figure == 0) return std::numeric_limits<double>::max();
  return higher_is_better(order.workload->unit) ? -sign * figure : sign * figure;
}

}  // namespace

Selection select(const Index& index, const Filter& filter, const Order& order, std::size_t limit,
                 const std::optional<Cursor>& after) {
  // Ties go by place, which is the order of ids.
  using Rank = std::pair<double, std::ptrdiff_t>;
  const std::span<const Row> rows = index.rows();
  const std::ptrdiff_t direction = order.key == Order::Key::name && order.reversed ? -1 : 1;
  Rank first{-std::numeric_limits<double>::infinity(), 0};
  if (after) {
    const auto place =
        static_cast<std::ptrdiff_t>(index.place_of(direction > 0 ? after->id + '\0' : after->id));
    first = {after->key, direction > 0 ? place : 1 - place};
  }

  Selection selection;
  Facets& facets = selection.facets;
  Vendors vendors(filter.vendors);
  std::vector<Rank> best;  // once it has `limit` items, a heap with the worst on top
  for (const std::size_t place : Search(filter.search).places_in(rows)) {
    if (filter.with_figure && index.figures(*filter.with_figure)[place] == Decimal()) continue;
    const Labels row = index.labels()[place];
    Vendors::Vendor& vendor = vendors[row.vendor];
    const int api = !filter.apis.allows(row.api), kind = !filter.kinds.allows(row.kind),
              type = !filter.types.allows(row.type), support = !filter.supports.allows(row.support),
              maker = !vendor.allowed;
    const int misses = api + kind + type + support + maker;
    Verdict verdict = Verdict::yes;
    if (!filter.rules.empty()) {
      if (misses > 1) continue;
      rows[std::min(place + Record::kPrefetchAhead, rows.size() - 1)].shown->prefetch(filter.rules);
      verdict = rows[place].shown->verdict(filter.rules);
      facets.verdicts[static_cast<std::size_t>(verdict)] += misses == 0;
      if (!filter.verdicts.allows(verdict)) continue;
    }
    facets.apis[row.api] += misses == api;
    facets.kinds[row.kind] += misses == kind;
    facets.types[row.type] += misses == type;
    facets.supports[row.support] += misses == support;
    vendor.count += misses == maker;
    if (misses != 0) continue;

    ++selection.total;
    const Rank rank{key_of(index, place, order, verdict), direction * static_cast<std::ptrdiff_t>(place)};
    if (rank < first) {
      ++selection.skipped;
    } else if (best.size() < limit) {
      best.push_back(rank);
      if (best.size() == limit) std::ranges::make_heap(best);
    } else if (rank < best.front()) {
      std::ranges::pop_heap(best);
      best.back() = rank;
      std::ranges::push_heap(best);
    }
  }

  if (!std::ranges::is_sorted(best)) std::ranges::sort(best);
  selection.entries.reserve(best.size());
  for (const Rank& rank : best) selection.entries.push_back(rows[direction * rank.second].entry);
  if (selection.skipped + best.size() < selection.total)
    selection.next = {best.back().first, selection.entries.back()->id.str()};
  facets.vendors = vendors.counts();
  return selection;
}

}  // namespace gpucensus::catalog
