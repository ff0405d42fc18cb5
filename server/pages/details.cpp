// Pages on a few entries, in depth: one device, and a comparison.
#include "schema/report_json.hpp"
#include "server/api/documents.hpp"
#include "server/api/parameters.hpp"
#include "server/pages/charts.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"

namespace gpucensus::pages {
namespace {

constexpr std::size_t kMostGridColumns = 8;
constexpr const char* kSuggestions = "8";

const WorkloadInfo& workload_named(const Json& name) { return *find_workload(name.get<std::string_view>()); }

void chart_results(Json& results, const catalog::Index& index) {
  for (Json& result : results) {
    const WorkloadInfo& workload = workload_named(result["workload"]);
    result["summary"] = workload.summary;
    if (result["faster_than"].is_null()) continue;
    const catalog::Distribution& all = index.distribution(workload);
    const double figure = result["value"];
    result["chart"] = histogram(all, figure, workload.unit);
    result["leads"] =
        all.slower_than(figure, workload.unit) + all.count(catalog::Distribution::bin_of(figure)) ==
        all.total();
  }
}

// Takes the results out of the drivers, into a row for each workload. The newest drivers that have any
// are the columns, and so is the one shown.
Json driver_grid(Json& drivers, const Json& shown_id) {
  Json columns = Json::array();
  std::vector<Json> results;
  for (Json& driver : drivers) {
    Json own = std::move(driver["results"]);
    if (own.empty() || (results.size() >= kMostGridColumns && driver["id"] != shown_id)) continue;
    columns.push_back(driver);
    results.push_back(std::move(own));
  }
  Json rows = Json::array();
  for (const WorkloadInfo& workload : kWorkloads) {
    if (std::ranges::none_of(results, [&](const Json& own) { return own.contains(workload.name); })) continue;
    Json& row = rows.emplace_back(Json{{"name", workload.name}, {"unit", name_of(workload.unit)}});
    for (Json& own : results) row["cells"].push_back(std::move(own[workload.name]));
  }
  return {{"columns", std::move(columns)}, {"rows", std::move(rows)}};
}

// Gives each row of figures its largest, which scales the bars, and its best.
void rank_figures(Json& rows) {
  for (Json& row : rows) {
    std::vector<double> figures;
    for (const Json& value : row["values"]) {
      if (value.is_number()) figures.push_back(value);
    }
    if (figures.empty()) continue;
    const auto [least, most] = std::ranges::minmax(figures);
    row["largest"] = most;
    row["best"] =
        least == most ? Json() : Json(higher_is_better(workload_named(row["name"]).unit) ? most : least);
  }
}

}  // namespace

http::Response device(Registry& registry, const http::Request& request) {
  Json document = api::device(registry, request);
  registry.view().read([&](const catalog::Index& index) { chart_results(document["results"], index); });
  Json tiles = Json::array();
  for (const Json& result : document["results"]) {
    tiles.push_back({{"group", result["group"]}, {"name", result["workload"]}, {"status", result["status"]}});
  }
  document["tiles"] = grouped(std::move(tiles));
  document["groups"] = grouped(std::move(document["results"]));
  document["grid"] = driver_grid(document["drivers"], document["driver_id"]);
  if (!document["sustained"].is_null())
    document["curve"] = curve(read_json<Sustained>(document["sustained"].dump()));
  return render("device", std::move(document), request);
}

// `q` searches for a device to add.
http::Response compare(Registry& registry, const http::Request& asked) {
  http::Request request{.path = asked.path};
  for (const char* name : {"id", "ids"}) {
    for (std::string& id : api::values_of(asked.query, name)) request.query.add("id", std::move(id));
  }
  const bool differences = api::flag_of(asked.query, "differences");
  if (differences) request.query.add("differences", "true");
  Json document = api::compare(registry, request);
  document["ids"] = request.query.all("id");
  document["differences"] = differences;
  rank_figures(document["results"]);
  document["titles"] = {{"driver", "Driver"},
                        {"version", "Version or capability"},
                        {"compute_units", "Compute units"},
                        {"clock_mhz", "Clock, MHz"},
                        {"memory_bytes", "Memory"},
                        {"app_loadable", "An app can load it"},
                        {"sustained_ratio", "Share of peak under load"}};

  const std::string wanted(asked.query.get("q"));
  document["wanted"] = wanted;
  document["suggestions"] = Json::array();
  if (!wanted.empty() || document["items"].size() < 2) {
    http::Request search;
    search.query.add("q", wanted);
    search.query.add("sort", "support");
    search.query.add("limit", kSuggestions);
    Json found = api::devices(registry, search);
    const Json& items = document["items"];
    for (Json& item : found["items"]) {
      const auto is_it = [&](const Json& other) { return other["id"] == item["id"]; };
      if (std::none_of(items.begin(), items.end(), is_it)) document["suggestions"].push_back(std::move(item));
    }
  }
  return render("compare", std::move(document), request);
}

}  // namespace gpucensus::pages
