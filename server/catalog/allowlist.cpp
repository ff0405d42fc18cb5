// The conditions of an allow-list, beyond its rules.
#include "server/catalog/allowlist.hpp"

namespace gpucensus::catalog {
namespace {

std::optional<Listing> listing_of(const Record& record, const Admission& admission) {
  const Description& d = record.description();
  const Tally& tally = record.tally;
  if (!d.known_model && !admission.unknown_models) return {};
  if (tally.support == Support::claimed && !admission.claimed) return {};
  // A CPU, or the other API, is beside the question and no failure.
  const auto beside = [&](const Rule& rule) {
    const auto scopes = [](const Term& term) {
      return term.subject == Term::Subject::field && (term.field == Field::type || term.field == Field::api);
    };
    return std::ranges::all_of(rule.terms, scopes) && evaluate(rule, record) == Verdict::no;
  };
  if (std::ranges::any_of(admission.rules, beside)) return {};

  const Verdict verdict = record.verdict(admission.rules);
  const bool must_load = d.on_android() && !admission.unloadable;
  if (verdict == Verdict::no) return Listing{&record, Verdict::no};
  if (tally.support == Support::broken) return Listing{&record, Verdict::no, "no kernel passed"};
  if (must_load && tally.app_loadable == false)
    return Listing{&record, Verdict::no, "an app cannot load this driver"};
  if (verdict == Verdict::unknown || (must_load && !tally.app_loadable)) return {};
  return Listing{&record, Verdict::yes};
}

}  // namespace

std::vector<Listing> listings_of(const Entry& entry, const Admission& admission) {
  std::vector<Listing> listings;
  for (const RecordPtr& driver : entry.drivers) {
    const Record* record = admission.tokens_only ? driver->by_tokens() : driver.get();
    if (!record || entry.outvoted(*driver)) continue;
    if (auto listing = listing_of(*record, admission)) listings.push_back(*listing);
  }
  return listings;
}

std::string reason_for(const Listing& listing, const Admission& admission) {
  const bool by_rule = listing.verdict == Verdict::no && listing.fault.empty();
  return by_rule ? listing.record->reason(admission.rules) : std::string(listing.fault);
}

}  // namespace gpucensus::catalog
