// Reads each route's parameters, and runs its query.
#include "server/api/answers.hpp"

#include "server/api/parameters.hpp"
#include "server/store/access.hpp"

namespace gpucensus::api {
namespace {

using query::Order;

constexpr std::size_t kMostCompared = 4;
constexpr std::size_t kDefaultHistory = 100;

query::Filter bounded_filter(const Call& call, Scope scope) {
  query::Filter filter = filter_of(call.request.query, scope, call.workloads());
  filter.on_judging = [slot = call.slot] { slot->limit_long_work(); };
  return filter;
}

query::Listing answer_list(const Call& call, query::Filter filter, const Order& usual) {
  const http::Fields& parameters = call.request.query;
  return query::list_entries(
      call.index(), {std::move(filter), order_of(parameters, usual, call.workloads()), paging_of(parameters),
                     allowlist_options_of(parameters, call.workloads())});
}

const Entry& find_entry(const Call& call, std::string_view id) {
  const EntryPtr entry = call.index().find(id);
  if (!entry) throw http::Problem(404, "there is no device of that id");
  return *entry;
}

const Evidence& find_driver(const Entry& entry, std::string_view id) {
  if (id.empty()) return *entry.shown;
  for (const EvidencePtr& driver : entry.drivers) {
    if (driver->description.driver_id == id) return *driver;
  }
  throw http::Problem(404, "driver: this device has no driver of that id", "driver");
}

}  // namespace

query::Listing answer_devices(const Call& call, const Order& usual) {
  return answer_list(call, bounded_filter(call, Scope::any_device), usual);
}

query::Listing answer_check(const Call& call) {
  return answer_list(call, bounded_filter(call, Scope::gpus), {Order::Key::verdict});
}

query::Listing answer_ranking(const Call& call) {
  const WorkloadInfo* workload = call.workloads().find(call.request.id).get();
  if (!workload) throw http::Problem(404, "there is no workload of that name");
  if (workload->unit == Unit::none)
    throw http::Problem(404, "that workload is a check, so it has no figure to rank devices by");
  query::Filter filter = bounded_filter(call, Scope::any_device);
  filter.with_figure = workload;
  return answer_list(call, std::move(filter), {Order::Key::figure, workload});
}

Features answer_features(const Call& call) {
  query::Selection selection = select(call.index(), bounded_filter(call, Scope::any_device));
  return {query::coverage_of(selection.entries), std::move(selection.facets)};
}

query::RegressionPage answer_regressions(const Call& call) {
  const query::Paging paging = paging_of(call.request.query);
  return page_regressions(select(call.index(), bounded_filter(call, Scope::any_device)).entries,
                          call.workloads(), paging);
}

query::SuiteTable answer_suite(const Call& call) {
  const std::span<const WorkloadPtr> tests = call.workloads().tests_of(call.request.id);
  if (tests.empty()) throw http::Problem(404, "there is no suite of that name");
  const query::Paging paging = paging_of(call.request.query);
  return query::suite_table(call.request.id, tests,
                            select(call.index(), bounded_filter(call, Scope::any_device)).entries, paging);
}

query::DeviceDetails answer_device(const Call& call) {
  const Entry& entry = find_entry(call, call.request.id);
  query::DeviceDetails details =
      device_details(call.index(), entry, find_driver(entry, call.request.query.get("driver")),
                     call.workloads(), paging_of(call.request.query, kDefaultHistory));
  call.registry.readers().with([&](store::Database& db) { add_stored_details(details, db, call.trusted); });
  return details;
}

std::vector<std::string> compared_ids(const http::Fields& query) {
  std::vector<std::string> ids = values_of(query, "id");
  for (std::string& id : values_of(query, "ids")) ids.push_back(std::move(id));
  if (ids.size() > kMostCompared) throw http::Problem(400, "id: at most 4 devices can be compared", "id");
  return ids;
}

query::Comparison answer_comparison(const Call& call) {
  std::vector<const Entry*> entries;
  for (const std::string& id : compared_ids(call.request.query)) entries.push_back(&find_entry(call, id));
  return query::compare(std::move(entries), call.workloads(), flag_of(call.request.query, "differences"));
}

std::string answer_report(const Call& call) {
  return call.registry.readers().with([&](store::Database& db) {
    const store::Transaction snapshot(db, store::Transaction::Kind::read);
    const auto envelope = store::find_report(db, call.request.id);
    if (!envelope || !envelope->visible) throw http::Problem(404, "there is no report of that id");
    if (call.trusted && !store::has_token(envelope->submitter))
      throw http::Problem(404, "that report was sent without a token");
    return store::report_text(db, envelope->seq);
  });
}

}  // namespace gpucensus::api
