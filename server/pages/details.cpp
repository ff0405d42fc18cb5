// Pages on a few entries, in depth: one device, and a comparison.
#include "schema/display.hpp"
#include "server/api/documents.hpp"
#include "server/api/parameters.hpp"
#include "server/pages/charts.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"
#include "server/pages/words.hpp"

namespace gpucensus::pages {
namespace {

constexpr std::size_t kMostGridColumns = 8;
constexpr std::size_t kSuggestions = 8;

// A row for each workload. The columns are the newest drivers that were measured, and the one that is shown.
Json driver_grid(const query::DeviceDetails& details, const WorkloadSet& workloads) {
  std::vector<const Evidence*> drivers;
  Json columns = Json::array();
  for (const Evidence* driver : details.drivers) {
    if (!(driver->measured || driver->tested) ||
        (drivers.size() >= kMostGridColumns && driver != details.driver))
      continue;
    drivers.push_back(driver);
    columns.push_back(
        {{"name", driver->description.driver_label()}, {"os_build", driver->description.os_build}});
  }
  Json rows = Json::array();
  for (const WorkloadInfo* listed : workloads_for(drivers, workloads)) {
    const WorkloadInfo& workload = *listed;
    const auto has_it = [&](const Evidence* driver) { return driver->has_votes_on(workload); };
    if (std::ranges::none_of(drivers, has_it)) continue;
    Json& row = rows.emplace_back(Json{{"name", workload.name}, {"unit", name_of(workload.unit)}});
    for (const Evidence* driver : drivers) {
      Json& cell = row["cells"].emplace_back();
      if (!has_it(driver)) continue;
      cell["status"] = status_name(*driver->outcome(workload));
      cell["disputed"] = driver->outcome(workload)->disputed();
      cell["value"] = api::known(driver->figure(workload));
    }
  }
  return {{"columns", std::move(columns)}, {"rows", std::move(rows)}};
}

// Gives each row of figures its largest, which scales the bars, and its best.
void rank_figures(Json& shown, std::span<const query::ComparisonRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<double> figures;
    for (const Property& value : rows[i].values) {
      if (const auto* figure = std::get_if<double>(&value)) figures.push_back(*figure);
    }
    if (figures.empty()) continue;
    const auto [least, most] = std::ranges::minmax(figures);
    shown[i]["largest"] = most;
    shown[i]["best"] = least == most ? Json() : Json(higher_is_better(rows[i].workload->unit) ? most : least);
  }
}

void add_cells(Json& shown, std::span<const query::ComparisonRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Property& value : rows[i].values)
      shown[i]["cells"].push_back(value == Property() ? Json() : property_cell(rows[i].name, value));
  }
}

Json suggestions(const catalog::Index& index, std::string_view search, std::span<const Entry* const> chosen) {
  Json items = Json::array();
  if (search.empty() && chosen.size() >= 2) return items;
  const query::Filter filter{.search = std::string(search)};
  for (const Entry* entry : select(index, filter, {query::Order::Key::support}, {kSuggestions}).entries) {
    if (std::ranges::count(chosen, entry) == 0) items.push_back(api::item_json(*entry, *entry->shown));
  }
  return items;
}

}  // namespace

http::Response device(const api::Call& call) {
  const query::DeviceDetails details = api::answer_device(call);
  const Evidence& driver = *details.driver;
  Json data = api::document_of(details);
  Json tiles = Json::array();
  for (std::size_t i = 0; i < details.results.size(); ++i) {
    const auto& [workload, outcome, faster_than, leads] = details.results[i];
    tiles.push_back(
        {{"group", name_of(workload->group)}, {"name", workload->name}, {"status", status_name(*outcome)}});
    Json& row = data["results"][i];
    row["summary"] = workload->summary;
    row["notes"] = result_notes(driver.metrics(*workload), std::string(outcome->detail.view()));
    row["dispute"] = outcome->disputed() ? dispute_counts(*outcome) : "";
    row["leads"] = leads;
    if (faster_than)
      row["chart"] =
          histogram(call.index().figures(*workload)->distribution, *driver.figure(*workload), workload->unit);
  }
  data["tiles"] = grouped(std::move(tiles));
  data["groups"] = grouped(std::move(data["results"]));
  data["grid"] = driver_grid(details, call.workloads());
  data["properties"] = property_rows(driver.description.properties());
  data["own_failures"] = driver.failed;
  data["dispute"] = dispute_words(driver, SIZE_MAX);
  if (details.sustained) data["curve"] = curve(*details.sustained);
  return render("device", std::move(data), Address(call.request));
}

// `q` searches for a device to add, and is no part of the comparison's own address.
http::Response compare(const api::Call& call) {
  const query::Comparison comparison = api::answer_comparison(call);
  const std::vector<std::string> ids = api::compared_ids(call.request.query);
  const bool differences = api::flag_of(call.request.query, "differences");
  Address address(call.request);
  for (const char* name : {"id", "ids", "differences", "q"}) address.query.remove(name);
  for (const std::string& id : ids) address.query.add("id", id);
  if (differences) address.query.add("differences", "true");

  Json data = api::document_of(comparison);
  rank_figures(data["results"], comparison.results);
  add_cells(data["summary"], comparison.summary);
  add_cells(data["properties"], comparison.properties);
  data["ids"] = ids;
  data["differences"] = differences;
  data["titles"] = {{"driver", "Driver"},
                    {"version", "Version or capability"},
                    {"compute_units", "Compute units"},
                    {"clock_mhz", "Clock, MHz"},
                    {"memory_bytes", "Memory"},
                    {"app_loadable", "An app can load it"},
                    {"sustained_ratio", "Share of peak under load"}};
  const std::string search = api::search_of(call.request.query);
  data["wanted"] = search;
  data["suggestions"] = suggestions(call.index(), search, comparison.entries);
  return render("compare", std::move(data), address);
}

}  // namespace gpucensus::pages
