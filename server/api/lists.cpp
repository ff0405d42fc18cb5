// Documents on many entries: the list, checks, rankings, features and regressions.
#include "server/api/documents.hpp"
#include "server/api/json.hpp"
#include "server/api/parameters.hpp"
#include "server/catalog/features.hpp"

namespace gpucensus::api {
namespace {

using catalog::EntryPtr;
using catalog::Filter;
using catalog::Index;
using catalog::Order;
using catalog::Selection;

constexpr std::size_t kMostVendors = 16;

template <class Enum>
Json facet_json(std::span<const std::int32_t> counts) {
  Json facet = Json::array();
  for (std::size_t i = 0; i < names_of(Enum{}).size(); ++i) {
    if (counts[i] > 0) facet.push_back({{"value", names_of(Enum{})[i]}, {"count", counts[i]}});
  }
  return facet;
}

Json facets_json(const catalog::Facets& facets) {
  Json all;
  all["api"] = facet_json<Api>(facets.apis);
  all["kind"] = facet_json<HostKind>(facets.kinds);
  all["type"] = facet_json<DeviceType>(facets.types);
  all["support"] = facet_json<catalog::Support>(facets.supports);
  all["verdict"] = facet_json<Verdict>(facets.verdicts);
  Json& vendors = all["vendor"] = Json::array();
  for (const auto& [name, count] :
       std::span(facets.vendors).first(std::min(facets.vendors.size(), kMostVendors))) {
    vendors.push_back({{"value", name.str()}, {"count", count}});
  }
  return all;
}

Json list(Registry& registry, const http::Fields& query, const Filter& filter, const Order& usual) {
  const Order order = order_of(query, usual);
  const Selection selection = registry.view().read(
      [&](const Index& index) { return select(index, filter, order, limit_of(query), cursor_of(query)); });
  Json document;
  Json& items = document["items"] = Json::array();
  for (const EntryPtr& entry : selection.entries) {
    Json& item = items.emplace_back(item_json(*entry, *entry->shown));
    if (order.workload)
      item["figures"][order.workload->name] = known(entry->shown->figure(*order.workload, ""));
    if (filter.with_figure) item["result"] = outcome_json(*entry->shown, *filter.with_figure);
    if (filter.rules.empty()) continue;
    item["verdict"] = name_of(entry->shown->verdict(filter.rules));
    item["reason"] = entry->shown->reason(filter.rules);
  }
  document["total"] = selection.total;
  document["offset"] = selection.skipped;
  document["next"] = selection.next ? Json(text_of(*selection.next)) : Json();
  document["facets"] = facets_json(selection.facets);
  Json& rules = document["require"] = Json::array();
  for (const Rule& rule : filter.rules) rules.push_back(rule.text);
  return document;
}

Selection everything(Registry& registry, const http::Request& request) {
  const Filter filter = filter_of(request.query, Scope::any_device);
  return registry.view().read([&](const Index& index) { return select(index, filter); });
}

}  // namespace

Json devices(Registry& registry, const http::Request& request) {
  return list(registry, request.query, filter_of(request.query, Scope::any_device), {});
}

Json check(Registry& registry, const http::Request& request) {
  Json document = list(registry, request.query, filter_of(request.query, Scope::gpus), {Order::Key::verdict});
  Json& profiles = document["profiles"] = Json::array();
  for (const Profile& profile : shipped_profiles()) {
    profiles.push_back({{"id", profile.id},
                        {"name", profile.name},
                        {"description", profile.description},
                        {"require", profile.require}});
  }
  return document;
}

Json ranking(Registry& registry, const http::Request& request) {
  Filter filter = filter_of(request.query, Scope::any_device);
  filter.with_figure = find_workload(request.id);
  if (!filter.with_figure) throw http::Problem(404, "there is no workload of that name");
  Json document = list(registry, request.query, filter, {Order::Key::figure, filter.with_figure});
  document["workload"] = workload_json(*filter.with_figure);
  return document;
}

Json workloads(Registry& registry, const http::Request&) {
  Json items = Json::array();
  for (const WorkloadInfo& workload : kWorkloads) {
    Json& item = items.emplace_back(workload_json(workload));
    const EntryPtr best = registry.view().read([&](const Index& index) -> EntryPtr {
      item["devices"] = index.distribution(workload).total();
      const auto figures = index.figures(workload);
      const auto better = [&](catalog::Decimal a, catalog::Decimal b) {
        return higher_is_better(workload.unit)
                   ? a > b
                   : a != catalog::Decimal() && (a < b || b == catalog::Decimal());
      };
      const auto first = std::ranges::min_element(figures, better);
      return first == figures.end() || *first == catalog::Decimal()
                 ? nullptr
                 : index.rows()[first - figures.begin()].entry;
    });
    item["best"] = !best ? Json()
                         : Json{{"id", best->id.str()},
                                {"name", best->name},
                                {"api", name_of(best->identity->api)},
                                {"value", known(best->shown->figure(workload, ""))}};
  }
  return {{"items", std::move(items)}};
}

Json features(Registry& registry, const http::Request& request) {
  const Selection selection = everything(registry, request);
  const catalog::Coverage coverage = coverage_of(selection.entries);
  const auto devices_of = [&](Api api) { return coverage.devices[static_cast<std::size_t>(api)]; };
  Json document{{"devices", {{"opencl", devices_of(Api::opencl)}, {"cuda", devices_of(Api::cuda)}}},
                {"facets", facets_json(selection.facets)}};
  Json& versions = document["versions"] = Json::array();
  for (const catalog::VersionCoverage& v : coverage.versions) {
    const auto lowest = std::ranges::find(coverage.versions, v.api, &catalog::VersionCoverage::api);
    versions.push_back({{"api", name_of(v.api)},
                        {"version", v.version.str()},
                        {"devices", v.devices},
                        {"at_least", v.at_least},
                        {"unknown", devices_of(v.api) - lowest->at_least},
                        {"share", share(v.at_least, devices_of(v.api))}});
  }
  Json& extensions = document["extensions"] = Json::array();
  for (const catalog::ExtensionCoverage& e : coverage.extensions) {
    extensions.push_back({{"name", e.name.str()},
                          {"yes", e.yes},
                          {"no", e.no},
                          {"unknown", e.unknown},
                          {"share", share(e.yes, devices_of(Api::opencl))}});
  }
  Json& limits = document["limits"] = Json::array();
  for (const catalog::LimitCoverage& limit : coverage.limits) {
    Json steps = Json::array();
    for (const auto& step : limit.steps) {
      steps.push_back({{"value", step.value},
                       {"at_least", step.at_least},
                       {"share", share(step.at_least, limit.known + limit.unknown)}});
    }
    limits.push_back({{"name", limit.name},
                      {"api", name_of(limit.api)},
                      {"known", limit.known},
                      {"unknown", limit.unknown},
                      {"median", limit.median},
                      {"steps", std::move(steps)}});
  }
  return document;
}

// A page ends with a device's last regression, so it may hold a few more than `limit`.
Json regressions(Registry& registry, const http::Request& request) {
  const std::size_t limit = limit_of(request.query);
  const auto after = cursor_of(request.query);
  const Selection selection = everything(registry, request);
  Json items = Json::array();
  std::size_t total = 0;
  const catalog::Entry* last = nullptr;
  bool more = false;
  for (const EntryPtr& entry : selection.entries) {
    total += entry->regressions.size();
    if (entry->regressions.empty() || more || (after && entry->id.str() <= after->id)) continue;
    more = items.size() >= limit;
    if (more) continue;
    last = entry.get();
    for (const catalog::Regression& regression : entry->regressions) {
      items.emplace_back(regression_json(regression))["device"] = {
          {"id", entry->id.str()}, {"name", entry->name}, {"api", name_of(entry->identity->api)}};
    }
  }
  return {{"items", std::move(items)},
          {"total", total},
          {"next", more ? Json(text_of({0, last->id.str()})) : Json()}};
}

}  // namespace gpucensus::api
