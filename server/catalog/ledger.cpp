// Sightings, votes and tallies, as reports come and go.
#include "server/catalog/ledger.hpp"

#include <fmt/core.h>

#include <random>

#include "schema/report_json.hpp"
#include "server/catalog/codec.hpp"
#include "server/crypto.hpp"
#include "server/store/access.hpp"

namespace gpucensus::catalog {
namespace {

// Raise it when identity, votes, tallies or their bytes change between releases.
constexpr int kCatalogRevision = 2;

std::size_t standing_of(const Vote& vote, const std::string& submitter) {
  return Standing{vote.measured(), submitter.starts_with(store::kTokenSubmitter)}.number();
}

}  // namespace

const std::string& signature() {
  static const std::string text = [] {
    std::string workloads;
    for (const WorkloadInfo& workload : kWorkloads)
      workloads += fmt::format("{} {} {},", workload.name, workload.revision, name_of(workload.unit));
    return fmt::format("{}-{}-{}", GPUCENSUS_VERSION, kCatalogRevision, sha256(workloads).substr(0, 8));
  }();
  return text;
}

void require_own(const store::CatalogState& state) {
  if (state.signature == signature()) return;
  throw store::Error(store::Error::Kind::other,
                     "another release of gpucensus-server made this catalog: use that one, or start this one "
                     "with `serve` first");
}

std::vector<Vote> stored_votes(store::Database& db, const store::Envelope& envelope) {
  std::vector<Vote> votes = votes_of(read_json(store::report_text(db, envelope.seq)));
  for (Vote& vote : votes) vote.stamp(envelope.seq, envelope.received);
  return votes;
}

Ledger::Ledger(store::Database& db, Start start) : db_(db), state_(store::catalog_state(db)) {
  if (start == Start::empty) {
    store::clear_catalog(db);
    // Random, so that no ETag of this registry is ever that of a restored or a different one.
    state_ = {.signature = signature(), .epoch = std::int64_t{std::random_device{}()} + 1};
    changed_ = true;
  }
  require_own(state_);
  ++state_.change;
}

std::vector<Ledger::Touched*> Ledger::sight(const store::Envelope& envelope, const std::vector<Vote>& votes,
                                            int step) {
  changed_ = true;
  state_.reports += step;
  std::vector<Touched*> records;
  Text previous_entry;
  for (const Vote& vote : votes) {
    const auto [place, fresh] = touched_.try_emplace(vote.key());
    Touched& record = *records.emplace_back(&place->second);
    if (fresh) {
      const store::OpenedRecord opened = store::open_record(db_, place->first);
      record.id = opened.id;
      if (!opened.counts.empty()) record.counts = decode<Counts>(opened.counts);
    }
    record.counts.reports += step;
    if (std::exchange(previous_entry, vote.description.entry) == vote.description.entry)
      record.counts.shared_reports += step;
    if (step > 0) {
      store::insert_sighting(db_, record.id, envelope.seq, envelope.submitter, vote.ranks());
    } else {
      store::delete_sighting(db_, record.id, envelope.seq);
    }
  }
  return records;
}

std::optional<Vote> Ledger::take_vote(Touched& record, const std::string& submitter) {
  const auto bytes = store::find_vote(db_, record.id, submitter);
  if (!bytes) return {};
  Vote vote = decode<Vote>(*bytes);
  --record.counts.submitters[standing_of(vote, submitter)];
  return vote;
}

void Ledger::cast(Touched& record, const std::string& submitter, const Vote& vote) {
  const std::size_t standing = standing_of(vote, submitter);
  ++record.counts.submitters[standing];
  store::put_vote(db_, record.id, submitter, static_cast<std::int64_t>(standing), vote.seq, encode(vote));
}

void Ledger::append(const store::Envelope& envelope, std::vector<Vote> votes) {
  const std::vector<Touched*> records = sight(envelope, votes, 1);
  for (std::size_t i = 0; i < votes.size(); ++i) {
    votes[i].stamp(envelope.seq, envelope.received);
    if (auto earlier = take_vote(*records[i], envelope.submitter)) votes[i].fill_from(std::move(*earlier));
    cast(*records[i], envelope.submitter, votes[i]);
  }
}

void Ledger::count(const store::Envelope& envelope, bool visible) {
  for (Touched* record : sight(envelope, stored_votes(db_, envelope), visible ? 1 : -1))
    record->stale_submitters.insert(envelope.submitter);
}

// Makes a vote again from the submitter's reports, reading only those that add something to later ones.
void Ledger::refold(const std::string& key, Touched& record, const std::string& submitter) {
  std::optional<Vote> folded;
  std::string ranks;
  store::sightings_from(db_, record.id, submitter, [&](std::int64_t seq, std::string_view offered) {
    if (folded && std::ranges::equal(offered, ranks, std::less_equal{})) return;
    std::vector<Vote> votes = stored_votes(db_, store::find_report(db_, seq).value());
    Vote& vote = votes.at(std::ranges::find(votes, key, &Vote::key) - votes.begin());
    if (folded) {
      folded->fill_from(std::move(vote));
    } else {
      folded = std::move(vote);
    }
    ranks = folded->ranks();
  });
  take_vote(record, submitter);
  if (folded) {
    cast(record, submitter, *folded);
  } else {
    store::delete_vote(db_, record.id, submitter);
  }
}

void Ledger::recompute(const Touched& record) {
  const Counts& counts = record.counts;
  if (counts.reports == 0) return store::update_record(db_, {record.id}, state_.change);

  std::vector<Vote> votes;
  votes.reserve(std::min<std::int64_t>(counts.reports, 2 * kRecentVotes));
  const auto draw = [&](bool trusted) {
    for (const bool measured : {true, false}) {
      const Standing standing{measured, trusted};
      if (counts.of(standing) == 0) continue;
      store::recent_votes(db_, record.id, static_cast<std::int64_t>(standing.number()), kRecentVotes,
                          [&](std::string_view bytes) { votes.push_back(decode<Vote>(bytes)); });
    }
  };
  draw(true);
  const std::string trusted = counts.any(true) && counts.any(false) ? encode(tally(votes)) : "";
  draw(false);
  store::update_record(db_, {record.id, encode(counts), encode(tally(votes)), trusted}, state_.change);
}

void Ledger::finish() {
  for (auto& [key, record] : touched_) {
    for (const std::string& submitter : record.stale_submitters) refold(key, record, submitter);
    recompute(record);
  }
  if (changed_) store::set_catalog_state(db_, state_);
}

}  // namespace gpucensus::catalog
