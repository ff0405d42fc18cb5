// Documents on many entries: the list, checks, rankings, workloads, features and regressions.
#include "server/api/documents.hpp"

namespace gpucensus::api {
namespace {

Json facets_json(std::span<const query::Facet> facets) {
  Json all;
  for (const query::Facet& facet : facets) {
    Json& values = all[facet.name] = Json::array();
    for (const auto& [value, count] : facet.values) values.push_back({{"value", value}, {"count", count}});
  }
  return all;
}

Json share(double part, double whole) { return whole > 0 ? Json(rounded_share(part / whole)) : Json(); }

Json limit_json(const query::LimitCoverage& limit) {
  Json steps = Json::array();
  for (const auto& [value, at_least] : limit.steps)
    steps.push_back(
        {{"value", value}, {"at_least", at_least}, {"share", share(at_least, limit.known + limit.unknown)}});
  return {{"name", limit.name},       {"api", name_of(limit.api)}, {"known", limit.known},
          {"unknown", limit.unknown}, {"median", limit.median},    {"steps", std::move(steps)}};
}

}  // namespace

Json document_of(const query::Listing& listing) {
  const query::Selection& selection = listing.selection;
  const WorkloadInfo* sorted_by = listing.query.order.workload;
  const WorkloadInfo* ranked_by = listing.query.filter.with_figure;
  Json document;
  Json& items = document["items"] = Json::array();
  for (const Entry* entry : selection.entries) {
    Json& item = items.emplace_back(item_json(*entry, entry->driver_for(ranked_by)));
    if (sorted_by) item["figures"][sorted_by->name] = known(entry->driver_for(sorted_by).figure(*sorted_by));
    if (ranked_by) item["result"] = outcome_json(entry->driver_for(ranked_by), *ranked_by);
    if (!listing.judgements.empty()) item.update(judgement_json(listing.judgements[items.size() - 1]));
  }
  document["total"] = selection.total;
  document["offset"] = selection.skipped;
  document["next"] = known(selection.next);
  document["facets"] = facets_json(selection.facets);
  Json& rules = document["require"] = Json::array();
  for (const Rule& rule : listing.query.filter.rules) rules.push_back(rule.text);
  if (ranked_by) document["workload"] = workload_json(*ranked_by);
  return document;
}

Json profiles_json() {
  Json profiles = Json::array();
  for (const Profile& profile : shipped_profiles()) {
    profiles.push_back({{"id", profile.id},
                        {"name", profile.name},
                        {"description", profile.description},
                        {"require", profile.require}});
  }
  return profiles;
}

Json workloads_document(const catalog::Index& index, const WorkloadSet& workloads) {
  Json items = Json::array();
  for (const WorkloadInfo& workload : kWorkloads) {
    Json& item = items.emplace_back(workload_json(workload));
    item["devices"] = index.figures(workload)->distribution.total();
    item["best"] = nullptr;
    if (const Entry* best = query::leader_of(index, workload)) {
      item["best"] = {{"id", best->id},
                      {"name", best->name},
                      {"api", name_of(best->identity->api)},
                      {"value", known(best->shown->figure(workload))}};
    }
  }
  Json suites = Json::array();
  for (const auto& [name, tests] : workloads.suites())
    suites.push_back({{"name", name}, {"tests", tests.size()}});
  return {{"items", std::move(items)}, {"suites", std::move(suites)}};
}

Json document_of(const query::SuiteTable& table) {
  const auto short_name = [&](const WorkloadInfo& test) { return test.name.substr(table.name.size() + 1); };
  Json tests = Json::array();
  for (const query::TestTotals& totals : table.tests) {
    tests.push_back({{"name", short_name(*totals.test)},
                     {"timed", totals.test->unit != Unit::none},
                     {"passed", totals.passed},
                     {"failed", totals.failed},
                     {"unsupported", totals.unsupported},
                     {"unknown", totals.unknown}});
  }
  Json items = Json::array();
  for (const auto& [entry, driver] : table.rows) {
    Json results = Json::array();
    int passed = 0, failed = 0;
    for (const query::TestTotals& totals : table.tests) {
      const Outcome* outcome = driver->has_votes_on(*totals.test) ? driver->outcome(*totals.test) : nullptr;
      passed += outcome && outcome->passes();
      failed += outcome && outcome->fails();
      Json& result = results.emplace_back();
      result["name"] = short_name(*totals.test);
      result["status"] = outcome ? Json(status_name(*outcome)) : Json();
      result["disputed"] = outcome && outcome->disputed();
      result["votes"] = outcome ? outcome->votes() : 0;
      result["failures"] = outcome ? outcome->failed : 0;
      result["value"] = known(driver->figure(*totals.test));
    }
    const Description& d = driver->description;
    items.push_back({{"id", entry->id},
                     {"name", entry->name},
                     {"api", name_of(d.api)},
                     {"driver", d.driver_label()},
                     {"driver_id", d.driver_id},
                     {"os_build", known(d.os_build)},
                     {"passed", passed},
                     {"failed", failed},
                     {"results", std::move(results)}});
  }
  return {{"suite", table.name},
          {"tests", std::move(tests)},
          {"items", std::move(items)},
          {"total", table.total},
          {"next", known(table.next)}};
}

Json document_of(const Features& features) {
  const query::Coverage& coverage = features.coverage;
  Json document{{"facets", facets_json(features.facets)}};
  for (const auto& [api, devices] : coverage.devices) document["devices"][name_of(api)] = devices;
  Json& versions = document["versions"] = Json::array();
  for (const query::VersionCoverage& v : coverage.versions) {
    versions.push_back({{"api", name_of(v.api)},
                        {"version", v.version},
                        {"devices", v.devices},
                        {"at_least", v.at_least},
                        {"unknown", v.unknown},
                        {"share", share(v.at_least, coverage.devices.at(v.api))}});
  }
  Json& extensions = document["extensions"] = Json::array();
  for (const query::ExtensionCoverage& e : coverage.extensions) {
    extensions.push_back({{"name", e.name},
                          {"yes", e.yes},
                          {"no", e.no},
                          {"unknown", e.unknown},
                          {"share", share(e.yes, e.yes + e.no + e.unknown)}});
  }
  Json& limits = document["limits"] = Json::array();
  for (const query::LimitCoverage& limit : coverage.limits) limits.push_back(limit_json(limit));
  return document;
}

Json document_of(const query::RegressionPage& page) {
  Json items = Json::array();
  for (const auto& [entry, regression] : page.items) {
    items.emplace_back(regression_json(*regression))["device"] = {
        {"id", entry->id}, {"name", entry->name}, {"api", name_of(entry->identity->api)}};
  }
  return {{"items", std::move(items)}, {"total", page.total}, {"next", known(page.next)}};
}

}  // namespace gpucensus::api
