// Pages on many entries: the list, checks, rankings, features and regressions.
#include <fmt/format.h>

#include "schema/display.hpp"
#include "server/api/documents.hpp"
#include "server/pages/facets.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"
#include "server/pages/words.hpp"

namespace gpucensus::pages {
namespace {

using api::Call;
using http::Response;
using query::Order;

// Null if a rule cannot say it, since a driver may call a version or an extension anything.
Json usable_rule(const std::string& rule) {
  try {
    return parse_rule(rule).text;
  } catch (const InvalidRule&) {
    return {};
  }
}

std::string_view key_of(const Order& order) {
  return order.workload ? order.workload->name : name_of(order.key);
}

// The list has the core workloads' figures, and those of the workload that it is sorted by.
std::vector<const WorkloadInfo*> figure_columns(const Order& order) {
  std::vector<const WorkloadInfo*> columns(kCoreWorkloads.size());
  std::ranges::transform(kCoreWorkloads, columns.begin(), find_workload);
  if (order.workload && std::ranges::count(columns, order.workload) == 0) columns.push_back(order.workload);
  return columns;
}

// Each head is a link that sorts by its column, or reverses the order.
void add_heads(Json& data, const Address& address, const Order& order,
               std::span<const WorkloadInfo* const> columns) {
  const std::string here = address.text();
  const auto add_head = [&](std::string_view name, std::string_view title, bool rising, const Json& unit) {
    const bool sorted = name == key_of(order);
    data["heads"].push_back(
        {{"title", title},
         {"unit", unit},
         {"sorted", sorted ? Json(rising != order.reversed ? "ascending" : "descending") : Json()},
         {"href", replacing(here, "sort", (sorted && !order.reversed ? "-" : "") + std::string(name))}});
  };
  add_head("name", "Device", true, {});
  add_head("support", "Support", false, {});
  for (const WorkloadInfo* workload : columns) {
    add_head(workload->name, workload->name, !higher_is_better(workload->unit), name_of(workload->unit));
    data["labels"].push_back(fmt::format("{} {}", workload->name, word(name_of(workload->unit))));
  }
  add_head("reports", "Reports", false, "");

  data["sort_key"] = key_of(order);
  Json& orders = data["orders"] = {"support", "name", "reports", "updated"};
  if (has_rules(address.query)) orders.push_back("verdict");
  for (const WorkloadInfo& workload : kWorkloads) {
    if (workload.unit != Unit::none) orders.push_back(workload.name);
  }
  if (order.workload && order.workload->group == Group::suite) orders.push_back(order.workload->name);
}

// A line of a list, with only what is shown, ready to print.
Json row_of(const Entry& entry, const Evidence& driver, std::span<const WorkloadInfo* const> columns) {
  Json row;
  row["id"] = entry.id;
  row["name"] = entry.name;
  row["driver"] = driver.description.driver_label();
  row["api"] = api_version(entry.identity->api, driver.description.version);
  row["tag"] = entry.identity->type == DeviceType::gpu ? Json() : Json(type_title(entry.identity->type));
  row["support"] = name_of(entry.support);
  row["level"] = word(name_of(entry.support));
  row["checked"] = driver.passed + driver.failed;
  row["warning"] = api::known(warning_on(entry));
  row["reports"] = count(static_cast<double>(entry.reports));
  Json& figures = row["figures"];
  for (const WorkloadInfo* workload : columns) {
    const auto figure = entry.driver_for(workload).figure(*workload);
    figures.push_back(figure ? Json(format_figure(*figure)) : Json());
  }
  return row;
}

Json list_data(const query::Listing& listing, const Address& address,
               std::span<const WorkloadInfo* const> columns = {}) {
  const query::Selection& selection = listing.selection;
  Json data = facet_links(selection.facets, address);
  data["total"] = selection.total;
  data["offset"] = selection.skipped;
  data["next"] = api::known(selection.next);
  Json& rules = data["require"] = Json::array();
  for (const Rule& rule : listing.query.filter.rules) rules.push_back(rule.text);
  Json& items = data["items"] = Json::array();
  for (const Entry* entry : selection.entries)
    items.push_back(row_of(*entry, entry->driver_for(listing.query.filter.with_figure), columns));
  for (std::size_t i = 0; i < listing.judgements.size(); ++i)
    items[i].update(api::judgement_json(listing.judgements[i]));
  return data;
}

}  // namespace

// Unlike the API, the page puts the best evidence first. The link to its twin says so.
Response devices(const Call& call) {
  Address address = with_one_value_each(call.request);
  const query::Listing listing =
      api::answer_devices(call, {has_rules(address.query) ? Order::Key::verdict : Order::Key::support});
  const Order& order = listing.query.order;
  if (address.query.get("sort").empty()) {
    address.query.remove("sort");
    address.query.add("sort", std::string(key_of(order)));
  }
  const std::vector<const WorkloadInfo*> columns = figure_columns(order);
  Json data = list_data(listing, address, columns);
  add_heads(data, address, order, columns);
  data["vacant"] = call.catalog->all.entries().empty();
  return render("devices", std::move(data), address);
}

// A bad rule comes back in its box, under the cause.
Response check(const Call& call) {
  const Address address = with_one_value_each(call.request);
  Json data;
  int status = 200;
  try {
    data = list_data(api::answer_check(call), address);
  } catch (const http::Problem& problem) {
    if (problem.field != "require") throw;
    data["problem"] = problem.what();
    status = problem.status;
  }
  data["profiles"] = api::profiles_json();
  data["typed"] = fmt::format("{}", fmt::join(address.query.all("require"), "\n"));
  data["chosen_profiles"] = address.query.all("profile");
  data["included"] = address.query.all("include");
  data["answered"] = status == 200 && has_rules(address.query);
  return render("check", std::move(data), address, status);
}

Response ranking(const Call& call) {
  const Address address = with_one_value_each(call.request);
  const query::Listing listing = api::answer_ranking(call);
  const WorkloadInfo& workload = *listing.query.filter.with_figure;
  Json data = list_data(listing, address);
  double largest = 0;
  for (std::size_t i = 0; i < listing.selection.entries.size(); ++i) {
    const Evidence& driver = listing.selection.entries[i]->driver_for(&workload);
    data["items"][i]["result"] = api::outcome_json(driver, workload);
    largest = std::max(largest, *driver.figure(workload));
  }
  data["largest"] = largest;
  data["workload"] = api::workload_json(workload);
  return render("ranking", std::move(data), address);
}

Response features(const Call& call) {
  const Address address = with_one_value_each(call.request);
  const api::Features answer = api::answer_features(call);
  const query::Coverage& coverage = answer.coverage;
  Json data = api::document_of(answer);
  data.update(facet_links(answer.facets, address));
  // The name is quoted, since a rule takes a rare extension for a misspelling of a common one.
  for (std::size_t i = 0; i < coverage.extensions.size(); ++i)
    data["extensions"][i]["rule"] = usable_rule(fmt::format("ext:\"{}\"", coverage.extensions[i].name));
  for (std::size_t i = 0; i < coverage.versions.size(); ++i) {
    const query::VersionCoverage& version = coverage.versions[i];
    data["versions"][i]["rule"] = usable_rule(fmt::format("version>={}", version.version));
    data["versions"][i]["title"] = api_version(version.api, version.version);
  }
  data["listed"] = "/" + address.text().substr(address.path.size());
  return render("features", std::move(data), address);
}

Response workloads(const Call& call) {
  Json data = api::workloads_document(call.index(), call.workloads());
  data["groups"] = grouped(std::move(data["items"]));
  return render("workloads", std::move(data), Address(call.request));
}

Response suite(const Call& call) {
  return render("suite", api::document_of(api::answer_suite(call)), Address(call.request));
}

Response regressions(const Call& call) {
  return render("regressions", api::document_of(api::answer_regressions(call)), Address(call.request));
}

}  // namespace gpucensus::pages
