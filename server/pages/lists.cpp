// Pages on many entries: the list, checks, rankings, features and regressions.
#include <fmt/format.h>

#include "schema/display.hpp"
#include "schema/text.hpp"
#include "server/api/documents.hpp"
#include "server/api/parameters.hpp"
#include "server/pages/links.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"
#include "server/pages/words.hpp"

namespace gpucensus::pages {
namespace {

using http::Request;
using http::Response;

struct Facet {
  std::string_view name;
  const char* title;
  bool marked = false;  // its values have shapes
};
constexpr Facet kFacets[] = {{"verdict", "Verdict", true},
                             {"support", "Support", true},
                             {"api", "API"},
                             {"kind", "Host"},
                             {"type", "Type"},
                             {"vendor", "Vendor"}};

bool has_rules(const Request& request) {
  return !request.query.all("require").empty() || !request.query.all("profile").empty();
}

// With one value to a parameter, so that a link can take any one of them out.
Request spelt_out(const Request& request) {
  Request result{.path = request.path, .query = request.query, .id = request.id};
  for (const char* name : {"verdict", "support", "api", "kind", "type", "profile"}) {
    result.query.remove(name);
    for (std::string& value : api::values_of(request.query, name)) result.query.add(name, std::move(value));
  }
  return result;
}

// Turns each facet's values into links that choose them, or that undo the choice.
void link_facets(Json& document, const Request& request) {
  const std::string here = address_of(request);
  Json facets = Json::array();
  Json& all_chosen = document["chosen"] = Json::array();
  std::string unfiltered = replacing(here, "q", "");
  for (const auto& [name, title, marked] : kFacets) {
    if (name == "verdict" && !has_rules(request)) continue;
    std::vector<std::string> chosen = request.query.all(name);
    for (const std::string& value : chosen) all_chosen.push_back(value);
    unfiltered = replacing(unfiltered, name, "");
    Json& options = document["facets"][name];
    for (Json& option : options) {
      const auto& value = option["value"].get_ref<const std::string&>();
      const auto choice =
          std::ranges::find_if(chosen, [&](auto& c) { return equal_ignoring_case(c, value); });
      option["chosen"] = choice != chosen.end();
      option["href"] = choice == chosen.end() ? adding(here, name, value) : removing(here, name, *choice);
      if (choice != chosen.end()) chosen.erase(choice);
    }
    for (const std::string& value : chosen) {
      options.push_back(
          {{"value", value}, {"count", 0}, {"chosen", true}, {"href", removing(here, name, value)}});
    }
    if (options.empty()) continue;
    Json& facet = facets.emplace_back(Json{{"name", name}, {"title", title}, {"marked", marked}});
    facet["options"] = std::move(options);
  }
  document["facets"] = std::move(facets);
  document["filtered"] = unfiltered != here;
  document["page"]["unfiltered"] = unfiltered;
}

Response faceted(std::string_view name, Json document, const Request& request) {
  link_facets(document, request);
  return render(name, std::move(document), request);
}

// Null if a rule cannot say it, since a driver may call a version or an extension anything.
Json usable_rule(const std::string& rule) {
  try {
    parse_rules(std::vector{rule}, Scope::any_device);
    return rule;
  } catch (const InvalidRule&) {
    return {};
  }
}

std::string_view sort_key(const Request& request) {
  const std::string_view sort = request.query.get("sort");
  return sort.substr(sort.starts_with('-') ? 1 : 0);
}

// The list has the core workloads' figures, and those of the workload that it is sorted by.
std::vector<std::string_view> figure_columns(const Request& request) {
  std::vector<std::string_view> names(kCoreWorkloads.begin(), kCoreWorkloads.end());
  const std::string_view key = sort_key(request);
  if (find_workload(key) && std::ranges::count(names, key) == 0) names.push_back(key);
  return names;
}

// Each head is a link that sorts by its column, or reverses the order.
void add_heads(Json& document, const Request& request, std::span<const std::string_view> columns) {
  const std::string here = address_of(request);
  const std::string_view sort = request.query.get("sort");
  const std::string_view key = sort_key(request);
  const auto add_head = [&](std::string_view name, std::string_view title, bool rising, const Json& unit) {
    const char* direction = rising == (sort == key) ? "ascending" : "descending";
    document["heads"].push_back(
        {{"title", title},
         {"unit", unit},
         {"sorted", name == key ? Json(direction) : Json()},
         {"href", replacing(here, "sort", (name == sort ? "-" : "") + std::string(name))}});
  };
  add_head("name", "Device", true, {});
  add_head("support", "Support", false, {});
  for (const std::string_view name : columns) {
    const Unit unit = find_workload(name)->unit;
    add_head(name, name, !higher_is_better(unit), name_of(unit));
    document["labels"].push_back(fmt::format("{} {}", name, word(name_of(unit))));
  }
  add_head("reports", "Reports", false, "");

  document["sort_key"] = key;
  Json& orders = document["orders"] = {"support", "name", "reports", "updated"};
  if (has_rules(request)) orders.push_back("verdict");
  for (const WorkloadInfo& workload : kWorkloads) orders.push_back(workload.name);
}

// The busiest page spends its time on these, and inja copies each twice and looks every value up by name.
// So a row holds only what is shown, ready to print.
Json row_of(Json& item, std::span<const std::string_view> columns) {
  Json row;
  for (const char* name : {"id", "name", "driver", "support", "checked"}) row[name] = std::move(item[name]);
  row["api"] = api_version(text_of(item["api"]), text_of(item["version"]));
  row["level"] = word(text_of(row["support"]));
  row["reports"] = count(item["reports"]);
  const std::string_view type = text_of(item["type"]);
  row["tag"] = type == name_of(DeviceType::gpu) ? Json() : Json(word(type));
  const int failed = item["failed"];
  row["warning"] = item["disputed"] ? Json("reports disagree")
                   : failed > 0     ? Json(fmt::format("{} failed", failed))
                                    : Json();
  Json& figures = row["figures"];
  for (const std::string_view name : columns) {
    const Json& figure = item["figures"][name];
    figures.push_back(figure.is_null() ? Json() : Json(format_figure(figure)));
  }
  return row;
}

}  // namespace

// Unlike the API, the page puts the best evidence first. The link to its twin says so.
Response devices(Registry& registry, const Request& asked) {
  Request request = spelt_out(asked);
  if (request.query.get("sort").empty()) {
    request.query.remove("sort");
    request.query.add("sort", has_rules(request) ? "verdict" : "support");
  }
  Json document = api::devices(registry, request);
  const std::vector<std::string_view> columns = figure_columns(request);
  add_heads(document, request, columns);
  if (document["require"].empty()) {
    for (Json& item : document["items"]) item = row_of(item, columns);
  }
  document["vacant"] = registry.view().read([](const catalog::Index& index) { return index.rows().empty(); });
  return faceted("devices", std::move(document), request);
}

// A bad rule comes back in its box, under the cause.
Response check(Registry& registry, const Request& asked) {
  const Request request = spelt_out(asked);
  Json document;
  int status = 200;
  try {
    document = api::check(registry, request);
    link_facets(document, request);
  } catch (const http::Problem& problem) {
    if (problem.field != "require") throw;
    document = api::check(registry, {});
    document["problem"] = problem.what();
    status = problem.status;
  }
  document["typed"] = fmt::format("{}", fmt::join(request.query.all("require"), "\n"));
  document["chosen_profiles"] = request.query.all("profile");
  document["answered"] = status == 200 && has_rules(request);
  return render("check", std::move(document), request, status);
}

Response ranking(Registry& registry, const Request& asked) {
  const Request request = spelt_out(asked);
  Json document = api::ranking(registry, request);
  double largest = 0;
  for (const Json& item : document["items"]) largest = std::max<double>(largest, item["result"]["value"]);
  document["largest"] = largest;
  return faceted("ranking", std::move(document), request);
}

Response features(Registry& registry, const Request& asked) {
  const Request request = spelt_out(asked);
  Json document = api::features(registry, request);
  // Quoted, since a rule takes a rare extension for a misspelling of a common one.
  for (Json& row : document["extensions"])
    row["rule"] = usable_rule(fmt::format("ext:\"{}\"", text_of(row["name"])));
  for (Json& row : document["versions"])
    row["rule"] = usable_rule(fmt::format("version>={}", text_of(row["version"])));
  document["listed"] = "/" + address_of(request).substr(request.path.size());
  return faceted("features", std::move(document), request);
}

Response workloads(Registry& registry, const Request& request) {
  Json document = api::workloads(registry, request);
  return render("workloads", {{"groups", grouped(std::move(document["items"]))}}, request);
}

Response regressions(Registry& registry, const Request& request) {
  return render("regressions", api::regressions(registry, request), request);
}

}  // namespace gpucensus::pages
