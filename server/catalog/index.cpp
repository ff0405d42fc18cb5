// Keeps the rows sorted, and the columns and distributions of figures in step with them.
#include "server/catalog/index.hpp"

namespace gpucensus::catalog {
namespace {

std::string_view id_of(const EntryPtr& entry) { return entry->id.str(); }

// Opens a gap before each of the rising `places`, moving every item at most once.
template <class T>
void open_gaps(std::vector<T>& items, std::span<const std::size_t> places, const T& filler) {
  auto end = static_cast<std::ptrdiff_t>(items.size());
  items.resize(items.size() + places.size(), filler);
  for (auto gaps = static_cast<std::ptrdiff_t>(places.size()); gaps > 0; --gaps) {
    const auto place = static_cast<std::ptrdiff_t>(places[gaps - 1]);
    std::move_backward(items.begin() + place, items.begin() + end, items.begin() + end + gaps);
    end = place;
  }
}

template <class T>
void erase_marked(std::vector<T>& items, const std::vector<bool>& marked) {
  std::erase_if(items, [&](const T& item) { return marked[&item - items.data()]; });
}

}  // namespace

LetterPairs letter_pairs(std::string_view text) {
  LetterPairs pairs;
  for (std::size_t i = 1; i < text.size(); ++i)
    pairs.set(static_cast<unsigned char>(text[i - 1] * 37 + text[i]));
  return pairs;
}

Row::Row(EntryPtr from)
    : entry(std::move(from)),
      shown(entry->shown),
      pairs(letter_pairs(entry->search_text)),
      updated(entry->updated),
      reports(static_cast<std::int32_t>(entry->reports)),
      id(entry->id) {}

int Distribution::bin_of(double figure) {
  return static_cast<int>(
      std::clamp((std::log10(figure) - kLowestDecade) * kBinsPerDecade, 0.0, kBins - 1.0));
}

bool Distribution::is_slower(double figure, double than, Unit unit) {
  return higher_is_better(unit) ? bin_of(figure) < bin_of(than) : bin_of(figure) > bin_of(than);
}

void Distribution::add(double figure, int step) {
  counts_[bin_of(figure)] += step;
  total_ += step;
}

std::int32_t Distribution::slower_than(double figure, Unit unit) const {
  const int own = bin_of(figure);
  std::int32_t below = 0;
  for (int bin = 0; bin < own; ++bin) below += counts_[bin];
  return higher_is_better(unit) ? below : total_ - below - counts_[own];
}

std::size_t Index::place_of(std::string_view id) const {
  return std::ranges::lower_bound(rows_, id, {},
                                  [](const Row& row) { return std::string_view(row.id.str()); }) -
         rows_.begin();
}

EntryPtr Index::find(std::string_view id) const {
  if (const std::size_t place = place_of(id); place < rows_.size() && rows_[place].id.str() == id)
    return rows_[place].entry;
  const std::size_t dashes = id.find("--");
  if (dashes == std::string_view::npos) return nullptr;
  const std::string_view model = id.substr(0, dashes + 2);
  for (std::size_t place = place_of(model); place < rows_.size() && rows_[place].id.str().starts_with(model);
       ++place) {
    if (rows_[place].entry->identity->group.str() == id) return rows_[place].entry;
  }
  return nullptr;
}

void Index::count(const Entry& entry, int step) {
  for (const WorkloadInfo& workload : kWorkloads) {
    if (const auto figure = entry.shown->figure(workload, ""))
      distributions_[index_of(workload)].add(*figure, step);
  }
}

void Index::set_columns(std::size_t place) {
  const Description& identity = *rows_[place].entry->identity;
  const auto number = [](auto enumerator) { return static_cast<std::uint8_t>(enumerator); };
  labels_[place] = {identity.vendor, number(identity.api), number(identity.kind), number(identity.type),
                    number(rows_[place].shown->tally.support)};
  for (std::size_t i = 0; i < kWorkloads.size(); ++i) {
    const auto& outcome = rows_[place].shown->tally.outcomes[i];
    figures_[i][place] = outcome ? outcome->median : Decimal();
  }
}

void Index::update(std::span<const EntryPtr> old_entries, std::vector<EntryPtr> new_entries) {
  std::ranges::sort(new_entries, {}, id_of);
  std::vector<bool> gone;
  for (const EntryPtr& entry : old_entries) {
    count(*entry, -1);
    if (std::ranges::binary_search(new_entries, id_of(entry), {}, id_of)) continue;
    gone.resize(rows_.size());
    gone[place_of(id_of(entry))] = true;
  }
  if (!gone.empty()) {
    erase_marked(rows_, gone);
    erase_marked(labels_, gone);
    for (auto& column : figures_) erase_marked(column, gone);
  }

  std::vector<std::size_t> places;
  std::vector<std::size_t> gaps;
  for (const EntryPtr& entry : new_entries) {
    const std::size_t place = place_of(id_of(entry));
    places.push_back(place + gaps.size());
    if (place == rows_.size() || rows_[place].id != entry->id) gaps.push_back(place);
  }
  if (!gaps.empty()) {
    open_gaps(rows_, gaps, Row(new_entries.front()));
    open_gaps(labels_, gaps, Labels());
    for (auto& column : figures_) open_gaps(column, gaps, Decimal());
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    count(*new_entries[i], 1);
    rows_[places[i]] = Row(std::move(new_entries[i]));
    set_columns(places[i]);
  }
}

}  // namespace gpucensus::catalog
