// Loads the records that changed, and makes their entries again.
#include "server/catalog/view.hpp"

#include "schema/report_json.hpp"
#include "server/catalog/codec.hpp"
#include "server/catalog/ledger.hpp"

namespace gpucensus::catalog {

std::shared_ptr<const Traits> View::traits_of(store::Database& db, const Description& description) {
  std::weak_ptr<const Traits>& known = traits_[description.traits];
  if (auto traits = known.lock()) return traits;
  auto traits = std::make_shared<Traits>();
  if (description.has_device()) {
    *traits = Traits(
        read_json(store::report_text(db, description.origin.seq)).devices.at(description.origin.device));
  }
  known = traits;
  return traits;
}

RecordPtr View::load(store::Database& db, const store::RecordRow& row) {
  const auto counts = decode<Counts>(row.counts);
  const auto make = [&](std::string_view bytes, bool tokens_only) {
    auto tally = decode<Tally>(bytes);
    const std::int32_t submitters =
        counts.of({tally.measured, true}) + (tokens_only ? 0 : counts.of({tally.measured, false}));
    auto traits = traits_of(db, tally.description);
    return std::make_unique<Record>(row.id, counts, submitters, std::move(tally), std::move(traits));
  };
  auto record = make(row.tally, false);
  if (!row.trusted_tally.empty()) record->trusted = make(row.trusted_tally, true);
  return record;
}

void View::forget(std::int64_t record_id) {
  const auto known = group_of_record_.extract(record_id);
  if (!known) return;
  std::erase_if(groups_[known.mapped()].records,
                [&](const RecordPtr& record) { return record->id == record_id; });
  changed_groups_.push_back(known.mapped());
}

void View::publish() {
  std::ranges::sort(changed_groups_, {}, [](Text name) { return name.number(); });
  changed_groups_.erase(std::ranges::unique(changed_groups_).begin(), changed_groups_.end());
  std::vector<EntryPtr> old_entries;
  std::vector<EntryPtr> new_entries;
  for (const Text name : std::exchange(changed_groups_, {})) {
    Group& group = groups_[name];
    old_entries.insert(old_entries.end(), group.entries.begin(), group.entries.end());
    group.entries = entries_of(group.records);
    new_entries.insert(new_entries.end(), group.entries.begin(), group.entries.end());
    if (group.records.empty()) groups_.erase(name);
  }
  const std::lock_guard turn(turnstile_);
  const std::lock_guard lock(index_mutex_);
  index_.update(old_entries, std::move(new_entries));
}

store::CatalogState View::follow(store::Database& db) {
  store::CatalogState state = store::catalog_state(db);
  const std::lock_guard lock(follow_mutex_);
  if (state.epoch == state_.epoch && state.change <= state_.change) return state_;

  const store::Transaction snapshot(db, store::Transaction::Kind::read);
  state = store::catalog_state(db);
  require_own(state);
  if (state.epoch != state_.epoch) {  // rebuilt: records have new numbers
    while (!group_of_record_.empty()) forget(group_of_record_.begin()->first);
    state_ = {};
  }
  store::records_changed_since(db, state_.change, [&](const store::RecordRow& row) {
    RecordPtr record = row.counts.empty() ? nullptr : load(db, row);
    forget(row.id);
    if (!record) return;
    const Text group = record->description().group;
    group_of_record_[row.id] = group;
    changed_groups_.push_back(group);
    std::vector<RecordPtr>& records = groups_[group].records;
    const auto place = std::ranges::upper_bound(records, record, in_history_order);
    records.insert(place, std::move(record));
  });
  publish();
  return state_ = state;
}

}  // namespace gpucensus::catalog
