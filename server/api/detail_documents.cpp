// Documents on a few entries, in depth: one device, and a comparison.
#include "schema/report_json.hpp"
#include "schema/time.hpp"
#include "server/api/documents.hpp"

namespace gpucensus::api {
namespace {

Json host_json(const Description& d) {
  // A desktop chip's host is one submitter's computer, which says nothing of the chip.
  const auto of_model = [&](const std::string& text) { return d.model.empty() ? Json() : known(text); };
  return {{"maker", of_model(d.host_maker)},
          {"model", of_model(d.host_model)},
          {"soc", of_model(d.soc)},
          {"os", known(d.os)},
          {"os_version", known(d.os_version)},
          {"arch", known(d.arch)}};
}

Json driver_json(const Entry& entry, const Evidence& evidence) {
  const Description& d = evidence.description;
  Json driver;
  driver["id"] = d.driver_id;
  driver["name"] = d.driver_label();
  driver["family"] = known(d.family);
  driver["version"] = known(d.release.text);
  driver["full_version"] = known(d.driver);
  driver["os_build"] = known(d.os_build);
  driver["os_build_date"] = known(d.os_build_date);
  driver["power_mode"] = known(d.power_mode);
  driver["support"] = name_of(evidence.support);
  driver["disputed"] = evidence.disputed;
  driver["outvoted"] = entry.outvoted(evidence);
  driver["confirmed"] = evidence.confirmed;
  driver["app_loadable"] = known(evidence.app_loadable);
  driver["reports"] = evidence.reports;
  driver["submitters"] = evidence.submitters;
  driver["source"] = d.tool;
  driver["updated"] = rfc3339(evidence.received);
  Json& results = driver["results"] = Json::object();
  for (const WorkloadInfo& workload : kWorkloads) {
    if (!evidence.has_votes_on(workload)) continue;
    const Outcome& outcome = *evidence.outcome(workload);
    const auto figure = evidence.figure(workload);
    Json& cell = results[workload.name];
    cell["status"] = status_name(outcome);
    cell["value"] = known(figure);
    cell["spread"] = figure ? Json(outcome.figure->spread) : Json();
    cell["count"] = outcome.passed;
    cell["disputed"] = outcome.disputed();
  }
  return driver;
}

Json rows_json(std::span<const query::ComparisonRow> rows) {
  Json list = Json::array();
  for (const query::ComparisonRow& row : rows) {
    Json& item = list.emplace_back();
    item["name"] = row.name;
    item["unit"] = row.workload ? known(name_of(row.workload->unit)) : Json();
    item["differs"] = row.differs;
    Json& values = item["values"] = Json::array();
    for (const Property& value : row.values) values.push_back(to_json(value));
  }
  return list;
}

}  // namespace

Json document_of(const query::DeviceDetails& details) {
  const Entry& entry = *details.entry;
  const Evidence& driver = *details.driver;
  const Description& d = driver.description;
  Json document = item_json(entry, driver);
  document["driver_id"] = d.driver_id;
  document["source"] = d.tool;
  document["workloads"] = kWorkloads.size();
  document["compute_units"] = known(d.compute_units);
  document["clock_mhz"] = known(d.clock_mhz);
  document["memory_bytes"] = known(d.memory_bytes);
  document["app_loadable"] = known(driver.app_loadable);
  document["host"] = host_json(d);
  document["extensions"] = d.traits->extensions ? Json(*d.traits->extensions) : Json();
  document["sustained"] = details.sustained ? to_json(*details.sustained) : Json();
  Json& properties = document["properties"] = Json::object();
  for (const auto& [name, value] : d.properties()) properties[name] = to_json(value);

  Json& results = document["results"] = Json::array();
  for (const query::DeviceResult& result : details.results) {
    Json& item = results.emplace_back(outcome_json(driver, *result.workload));
    item["group"] = name_of(result.workload->group);
    item["faster_than"] = result.faster_than ? Json(rounded_share(*result.faster_than)) : Json();
  }
  Json& drivers = document["drivers"] = Json::array();
  for (const Evidence* listed : details.drivers) drivers.push_back(driver_json(entry, *listed));
  Json& regressions = document["regressions"] = Json::array();
  for (const Regression& regression : details.regressions) regressions.push_back(regression_json(regression));
  document["total_drivers"] = entry.drivers.size();
  document["total_regressions"] = details.total_regressions;
  document["next"] = known(details.next);

  Json& reports = document["recent_reports"] = Json::array();
  for (const query::RecentReport& report : details.recent_reports) {
    reports.push_back({{"id", report.id},
                       {"received", rfc3339(report.received)},
                       {"driver", report.driver->description.driver_label()}});
  }
  return document;
}

Json document_of(const query::Comparison& comparison) {
  Json document;
  Json& items = document["items"] = Json::array();
  for (const Entry* entry : comparison.entries) items.push_back(item_json(*entry, *entry->shown));
  document["summary"] = rows_json(comparison.summary);
  document["results"] = rows_json(comparison.results);
  document["extensions"] = rows_json(comparison.extensions);
  document["properties"] = rows_json(comparison.properties);
  return document;
}

}  // namespace gpucensus::api
