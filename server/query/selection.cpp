// One pass over the index gives the matches and the facets. Only the page that was asked for is sorted.
#include "server/query/selection.hpp"

#include <limits>

namespace gpucensus::query {
namespace {

using catalog::Index;
using catalog::Labels;

constexpr std::size_t kMostVendors = 16;

template <NamedEnum Enum>
class Counts {
 public:
  int& operator[](Enum value) { return counts_[static_cast<std::size_t>(value)]; }

  Facet facet(std::string_view name) const {
    Facet facet{name};
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      if (counts_[i] > 0) facet.values.push_back({names_of(Enum{})[i], counts_[i]});
    }
    return facet;
  }

 private:
  std::array<int, names_of(Enum{}).size()> counts_{};
};

struct Vendor {
  FacetValue counted;
  bool allowed = true;
};

std::vector<Vendor> vendors_of(const Index& index, const Filter& filter) {
  std::vector<std::string> wanted(filter.vendors.size());
  std::ranges::transform(filter.vendors, wanted.begin(), catalog::searchable);
  std::vector<Vendor> vendors;
  for (const std::string& name : index.vendors())
    vendors.push_back({{name}, wanted.empty() || std::ranges::count(wanted, catalog::searchable(name)) != 0});
  return vendors;
}

Facet commonest_vendors(std::span<const Vendor> vendors) {
  Facet facet{"vendor"};
  for (const auto& [counted, allowed] : vendors) {
    if (counted.count > 0 && !counted.value.empty()) facet.values.push_back(counted);
  }
  std::ranges::sort(facet.values, {},
                    [](const FacetValue& vendor) { return std::pair(-vendor.count, vendor.value); });
  facet.values.resize(std::min(facet.values.size(), kMostVendors));
  return facet;
}

// An entry's key in the order, where lower comes first, and then its place, which is the order of ids.
using Rank = std::pair<double, std::ptrdiff_t>;

class Ranker {
 public:
  Ranker(const Index& index, const Order& order)
      : index_(index),
        order_(order),
        direction_(order.key == Order::Key::name && order.reversed ? -1 : 1),
        figures_(order.workload ? index.figures(*order.workload) : nullptr) {}

  Rank rank(std::size_t place, Verdict verdict) const {
    return {key(place, verdict), direction_ * static_cast<std::ptrdiff_t>(place)};
  }
  const Entry* entry(const Rank& rank) const { return index_.entries()[direction_ * rank.second].get(); }

  Rank first_after(const std::optional<Cursor>& cursor) const {
    if (!cursor) return {-std::numeric_limits<double>::infinity(), 0};
    const auto place =
        static_cast<std::ptrdiff_t>(index_.place_of(direction_ > 0 ? cursor->id + '\0' : cursor->id));
    return {cursor->key, direction_ > 0 ? place : 1 - place};
  }

 private:
  double key(std::size_t place, Verdict verdict) const {
    constexpr int kSupportLevels = names_of(Support{}).size();
    const Labels& labels = index_.labels()[place];
    const double sign = order_.reversed ? -1 : 1;
    switch (order_.key) {
      case Order::Key::name:
        return 0;
      case Order::Key::support:
        return sign * static_cast<int>(labels.support);
      case Order::Key::verdict:
        return sign * (static_cast<int>(verdict) * kSupportLevels + static_cast<int>(labels.support));
      case Order::Key::reports:
        return -sign * labels.reports;
      case Order::Key::updated:
        return -sign * static_cast<double>(index_.entries()[place]->received);
      case Order::Key::figure:
        break;
    }
    // An entry without the figure comes last in either direction.
    if (figures_->values[place] == 0) return std::numeric_limits<double>::max();
    return (higher_is_better(order_.workload->unit) ? -sign : sign) * figures_->values[place];
  }

  const Index& index_;
  Order order_;
  std::ptrdiff_t direction_;
  std::shared_ptr<const catalog::Figures> figures_;
};

}  // namespace

Selection select(const Index& index, const Filter& filter, const Order& order, const Paging& paging) {
  const catalog::Search search(filter.search);
  const Ranker ranker(index, order);
  const Rank first = ranker.first_after(paging.after);
  const auto figures = filter.with_figure ? index.figures(*filter.with_figure) : nullptr;

  Counts<Api> apis;
  Counts<HostKind> kinds;
  Counts<DeviceType> types;
  Counts<Support> supports;
  Counts<Verdict> verdicts;
  std::vector<Vendor> vendors = vendors_of(index, filter);
  Selection selection;
  std::vector<Rank> ranks;
  for (std::size_t place = 0; place < index.entries().size(); ++place) {
    if ((figures && figures->values[place] == 0) || !search.matches(index.search_texts()[place])) continue;
    // Each facet counts the entries that no other filter excludes.
    const Labels labels = index.labels()[place];
    Vendor& vendor = vendors[labels.vendor];
    const int api = !filter.apis.allows(labels.api), kind = !filter.kinds.allows(labels.kind),
              type = !filter.types.allows(labels.type), support = !filter.supports.allows(labels.support),
              maker = !vendor.allowed;
    const int misses = api + kind + type + support + maker;
    Verdict verdict = Verdict::yes;
    if (!filter.rules.empty()) {
      if (misses > 1) continue;
      filter.on_judging();
      verdict = judge(filter.rules, *index.entries()[place]).verdict;
      verdicts[verdict] += misses == 0;
      if (!filter.verdicts.allows(verdict)) continue;
    }
    apis[labels.api] += misses == api;
    kinds[labels.kind] += misses == kind;
    types[labels.type] += misses == type;
    supports[labels.support] += misses == support;
    vendor.counted.count += misses == maker;
    if (misses != 0) continue;

    ++selection.total;
    if (const Rank rank = ranker.rank(place, verdict); rank >= first) ranks.push_back(rank);
  }

  selection.skipped = selection.total - ranks.size();
  const std::span page = std::span(ranks).first(std::min(ranks.size(), paging.limit));
  if (!std::ranges::is_sorted(ranks)) std::ranges::partial_sort(ranks, ranks.begin() + std::ssize(page));
  selection.entries.reserve(page.size());
  for (const Rank& rank : page) selection.entries.push_back(ranker.entry(rank));
  if (page.size() < ranks.size()) selection.next = {page.back().first, selection.entries.back()->id};
  selection.facets = {verdicts.facet("verdict"), supports.facet("support"), apis.facet("api"),
                      kinds.facet("kind"),       types.facet("type"),       commonest_vendors(vendors)};
  return selection;
}

}  // namespace gpucensus::query
