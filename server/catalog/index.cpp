// Makes an index from the one before it, copying the stretches that did not change.
#include "server/catalog/index.hpp"

namespace gpucensus::catalog {
namespace {

template <class T>
void append_stretch(std::vector<T>& to, const std::vector<T>& from, std::size_t first, std::size_t end) {
  to.insert(to.end(), from.begin() + first, from.begin() + end);
}

}  // namespace

Index::Index(const Index* earlier, const EntryUpdates& updates) {
  const std::size_t most = (earlier ? earlier->entries_.size() : 0) + updates.size();
  entries_.reserve(most);
  labels_.reserve(most);
  search_texts_.reserve(most);
  for (const WorkloadInfo& workload : kWorkloads) {
    figures_[workload.name].values.reserve(most);
    if (earlier) figures_[workload.name].distribution = earlier->figures_.at(workload.name).distribution;
  }
  if (earlier) vendors_ = earlier->vendors_;
  std::map<std::string, std::uint32_t> vendor_places;
  for (const std::string& vendor : vendors_) vendor_places.emplace(vendor, vendor_places.size());

  std::size_t copied = 0;
  for (const auto& [id, entry] : updates) {
    if (earlier) {
      const std::size_t place = earlier->place_of(id);
      copy_from(*earlier, copied, place);
      copied = place;
      if (place < earlier->entries_.size() && earlier->entries_[place]->id == id)
        count_figures(*earlier->entries_[copied++], -1);
    }
    if (!entry) continue;
    const auto [vendor, added] = vendor_places.try_emplace(entry->identity->vendor, vendors_.size());
    if (added) vendors_.push_back(vendor->first);
    append(entry, vendor->second);
  }
  if (earlier) copy_from(*earlier, copied, earlier->entries_.size());
  drop_unused_vendors();
}

void Index::copy_from(const Index& earlier, std::size_t first, std::size_t end) {
  append_stretch(entries_, earlier.entries_, first, end);
  append_stretch(labels_, earlier.labels_, first, end);
  append_stretch(search_texts_, earlier.search_texts_, first, end);
  for (auto& [workload, figures] : figures_)
    append_stretch(figures.values, earlier.figures_.at(workload).values, first, end);
}

void Index::append(const EntryPtr& entry, std::uint32_t vendor) {
  const Description& d = *entry->identity;
  entries_.push_back(entry);
  labels_.push_back(
      {d.api, d.kind, d.type, entry->support, vendor, static_cast<std::uint32_t>(entry->reports)});
  search_texts_.emplace_back(*entry);
  for (const WorkloadInfo& workload : kWorkloads)
    figures_[workload.name].values.push_back(entry->shown->figure(workload).value_or(0));
  count_figures(*entry, 1);
}

void Index::count_figures(const Entry& entry, int step) {
  for (const WorkloadInfo& workload : kWorkloads) {
    if (const auto figure = entry.shown->figure(workload))
      figures_[workload.name].distribution.add(*figure, step);
  }
}

void Index::drop_unused_vendors() {
  std::vector<std::string> used;
  std::vector<std::optional<std::uint32_t>> new_places(vendors_.size());
  for (Labels& labels : labels_) {
    std::optional<std::uint32_t>& place = new_places[labels.vendor];
    if (!place) {
      place = used.size();
      used.push_back(std::move(vendors_[labels.vendor]));
    }
    labels.vendor = *place;
  }
  vendors_ = std::move(used);
}

std::shared_ptr<const Figures> Index::figures(const WorkloadInfo& workload) const {
  if (workload.group != Group::suite) return {std::shared_ptr<void>(), &figures_.at(workload.name)};
  auto gathered = std::make_shared<Figures>();
  for (const EntryPtr& entry : entries_) {
    const auto figure = entry->driver_for(&workload).figure(workload);
    gathered->values.push_back(figure.value_or(0));
    if (figure) gathered->distribution.add(*figure, 1);
  }
  return gathered;
}

std::size_t Index::place_of(std::string_view id) const {
  return std::ranges::lower_bound(entries_, id, {},
                                  [](const EntryPtr& entry) { return std::string_view(entry->id); }) -
         entries_.begin();
}

EntryPtr Index::find(std::string_view id) const {
  if (const std::size_t place = place_of(id); place < entries_.size() && entries_[place]->id == id)
    return entries_[place];
  const std::size_t dashes = id.find("--");
  if (dashes == std::string_view::npos) return nullptr;
  const std::string_view model = id.substr(0, dashes + 2);
  for (const EntryPtr& entry : entries().subspan(place_of(model))) {
    if (!entry->id.starts_with(model)) break;
    if (entry->identity->group == id) return entry;
  }
  return nullptr;
}

}  // namespace gpucensus::catalog
