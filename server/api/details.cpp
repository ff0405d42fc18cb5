// Documents on a few entries, in depth: one device, and a comparison.
#include <set>

#include "schema/report_json.hpp"
#include "schema/time.hpp"
#include "server/api/documents.hpp"
#include "server/api/json.hpp"
#include "server/api/parameters.hpp"

namespace gpucensus::api {
namespace {

using catalog::Description;
using catalog::Entry;
using catalog::EntryPtr;
using catalog::Index;
using catalog::Record;

constexpr std::size_t kMostCompared = 4;
constexpr std::size_t kMostDrivers = 100;
constexpr std::size_t kRecentReports = 20;

EntryPtr find_entry(Registry& registry, std::string_view id) {
  EntryPtr entry = registry.view().read([&](const Index& index) { return index.find(id); });
  if (!entry) throw http::Problem(404, "there is no device of that id");
  return entry;
}

const Record& chosen_driver(const Entry& entry, std::string_view id) {
  if (id.empty()) return *entry.shown;
  for (const catalog::RecordPtr& record : entry.drivers) {
    if (record->description().driver_id.str() == id) return *record;
  }
  throw http::Problem(404, "driver: this device has no driver of that id", "driver");
}

Json host_json(const Description& d) {
  // A desktop chip's host is one submitter's computer, which says nothing of the chip.
  const auto of_model = [&](catalog::Text text) { return d.model.empty() ? Json() : known(text); };
  return {{"maker", of_model(d.host_maker)},
          {"model", of_model(d.host_model)},
          {"soc", of_model(d.soc)},
          {"os", known(d.os)},
          {"os_version", known(d.os_version)},
          {"arch", known(d.arch)}};
}

Json driver_json(const Entry& entry, const Record& record) {
  const Description& d = record.description();
  Json results = Json::object();
  for (const WorkloadInfo& workload : kWorkloads) {
    const auto& outcome = record.tally.outcomes[catalog::index_of(workload)];
    if (!outcome) continue;
    OrderedObject cell;
    cell.add("count", outcome->passed);
    cell.add("disputed", outcome->disputed());
    cell.add("spread", outcome->has_figure() ? Json(outcome->spread.value()) : Json());
    cell.add("status", outcome->status() ? name_of(*outcome->status()) : "unknown");
    cell.add("value", known(record.figure(workload, "")));
    results.emplace(workload.name, cell.take());
  }
  OrderedObject driver;
  driver.add("app_loadable", known(record.tally.app_loadable));
  driver.add("disputed", record.tally.disputed);
  driver.add("family", known(d.family));
  driver.add("full_version", known(d.driver));
  driver.add("id", d.driver_id.str());
  driver.add("name", record.driver_label());
  driver.add("os_build", known(d.os_build));
  driver.add("outvoted", entry.outvoted(record));
  driver.add("power_mode", known(d.power_mode));
  driver.add("reports", record.counts.reports);
  driver.add("results", std::move(results));
  driver.add("source", d.tool.str());
  driver.add("submitters", record.submitters);
  driver.add("support", name_of(record.tally.support));
  driver.add("updated", rfc3339(record.tally.updated));
  driver.add("version", known(d.release));
  return driver.take();
}

Json results_json(Registry& registry, const Entry& entry, const Record& record) {
  Json results = Json::array();
  for (const WorkloadInfo& workload : kWorkloads) {
    Json result = outcome_json(record, workload);
    if (result.is_null()) continue;
    result["group"] = name_of(workload.group);
    result["faster_than"] = nullptr;
    if (const auto figure = record.figure(workload, "")) {
      registry.view().read([&](const Index& index) {
        const catalog::Distribution& all = index.distribution(workload);
        const auto own = entry.shown->figure(workload, "");
        // Another driver of this same device is not among the others.
        const bool beats_own = own && catalog::Distribution::is_slower(*own, *figure, workload.unit);
        result["faster_than"] =
            share(all.slower_than(*figure, workload.unit) - (beats_own ? 1 : 0), all.total() - (own ? 1 : 0));
      });
    }
    results.push_back(std::move(result));
  }
  return results;
}

Json sustained_json(store::Database& db, const Record& record) {
  if (!record.tally.sustained) return {};
  const catalog::Origin origin = record.tally.sustained->origin;
  const auto envelope = store::find_report(db, origin.seq);
  if (!envelope || !envelope->visible) return {};
  return Json::parse(
      write_json(read_json(store::report_text(db, origin.seq)).devices.at(origin.device).sustained.value()));
}

Json recent_reports_json(store::Database& db, const Entry& entry) {
  std::vector<const Record*> drivers;
  drivers.reserve(entry.drivers.size());
  for (const catalog::RecordPtr& record : entry.drivers) drivers.push_back(record.get());
  std::ranges::stable_sort(drivers, std::greater{},
                           [](const Record* record) { return record->tally.updated; });
  drivers.resize(std::min(drivers.size(), kRecentReports));
  std::map<std::int64_t, const Record*, std::greater<>> sightings;
  for (const Record* record : drivers) {
    for (const std::int64_t seq : store::recent_sightings(db, record->id, kRecentReports))
      sightings.emplace(seq, record);
  }
  Json reports = Json::array();
  for (const auto& [seq, record] : sightings) {
    if (reports.size() == kRecentReports) break;
    const store::Envelope envelope = store::find_report(db, seq).value();
    reports.push_back(
        {{"id", envelope.id}, {"received", rfc3339(envelope.received)}, {"driver", record->driver_label()}});
  }
  return reports;
}

Json extensions_json(const Record& record) {
  if (!record.traits->extensions) return {};
  Json names = Json::array();
  for (const catalog::Text name : *record.traits->extensions) names.push_back(name.str());
  return names;
}

// The rows of one section of a comparison.
class Rows {
 public:
  Rows(std::span<const EntryPtr> entries, bool differences_only)
      : entries_(entries), differences_only_(differences_only) {}

  void add(std::string_view name, const std::function<Json(const Record&)>& value_of,
           std::string_view unit = {}) {
    Json values = Json::array();
    for (const EntryPtr& entry : entries_) values.push_back(value_of(*entry->shown));
    const bool differs = std::ranges::any_of(values, [&](const Json& value) { return value != values[0]; });
    if (!differs && (differences_only_ || values.empty() || values[0].is_null())) return;
    Json& row = rows_.emplace_back();
    row["name"] = name;
    row["unit"] = known(unit);
    row["differs"] = differs;
    row["values"] = std::move(values);
  }

  Json take() { return std::exchange(rows_, Json::array()); }

 private:
  std::span<const EntryPtr> entries_;
  bool differences_only_;
  Json rows_ = Json::array();
};

}  // namespace

Json device(Registry& registry, const http::Request& request) {
  const EntryPtr entry = find_entry(registry, request.id);
  const Record& record = chosen_driver(*entry, request.query.get("driver"));
  const Description& d = record.description();
  Json document = item_json(*entry, record);
  document["driver_id"] = d.driver_id.str();
  document["source"] = d.tool.str();
  document["workloads"] = kWorkloads.size();
  document["compute_units"] = known(d.compute_units);
  document["clock_mhz"] = known(d.clock_mhz);
  document["memory_bytes"] = known(d.memory_bytes);
  document["app_loadable"] = known(record.tally.app_loadable);
  document["host"] = host_json(d);
  document["extensions"] = extensions_json(record);
  document["results"] = results_json(registry, *entry, record);
  Json& properties = document["properties"] = Json::object();
  for (const auto& [name, value] : record.properties()) properties[name] = property_json(value);

  Json& drivers = document["drivers"] = Json::array();
  for (const catalog::RecordPtr& driver : entry->drivers) {
    if (drivers.size() < kMostDrivers || driver.get() == &record)
      drivers.push_back(driver_json(*entry, *driver));
  }
  Json& regressions = document["regressions"] = Json::array();
  for (const catalog::Regression& regression : entry->regressions)
    regressions.push_back(regression_json(regression));
  registry.readers().with([&](store::Database& db) {
    const store::Transaction snapshot(db, store::Transaction::Kind::read);
    document["sustained"] = sustained_json(db, record);
    document["recent_reports"] = recent_reports_json(db, *entry);
  });
  return document;
}

Json compare(Registry& registry, const http::Request& request) {
  std::vector<std::string> ids = values_of(request.query, "id");
  for (std::string& id : values_of(request.query, "ids")) ids.push_back(std::move(id));
  if (ids.size() > kMostCompared) throw http::Problem(400, "id: at most 4 devices can be compared", "id");
  std::vector<EntryPtr> entries;
  std::set<std::string_view> extensions;
  std::set<std::string_view> properties;
  Json document{{"items", Json::array()}};
  for (const std::string& id : ids) {
    const Entry& entry = *entries.emplace_back(find_entry(registry, id));
    const Record& record = *entry.shown;
    document["items"].push_back(item_json(entry, record));
    for (const catalog::Text name : record.traits->extensions.value_or(std::vector<catalog::Text>()))
      extensions.insert(name.str());
    for (const catalog::NamedProperty* property : record.traits->properties)
      properties.insert(property->first);
    for (const catalog::Variable& variable : record.description().variables)
      properties.insert(variable.name.str());
  }

  Rows rows(entries, flag_of(request.query, "differences"));
  const auto add_summary = [&](std::string_view name, auto member) {
    rows.add(name, [&](const Record& record) { return known(record.description().*member); });
  };
  rows.add("driver", &Record::driver_label);
  add_summary("version", &Description::version);
  add_summary("compute_units", &Description::compute_units);
  add_summary("clock_mhz", &Description::clock_mhz);
  add_summary("memory_bytes", &Description::memory_bytes);
  rows.add("app_loadable", [](const Record& record) { return known(record.tally.app_loadable); });
  rows.add("sustained_ratio", [](const Record& record) {
    return record.tally.sustained ? Json(record.tally.sustained->ratio.value()) : Json();
  });
  document["summary"] = rows.take();
  for (const WorkloadInfo& workload : kWorkloads) {
    const auto figure_or_status = [&](const Record& record) {
      if (const auto figure = record.figure(workload, "")) return Json(*figure);
      const auto status = record.status(workload);
      return status ? Json(name_of(*status)) : Json();
    };
    rows.add(workload.name, figure_or_status, name_of(workload.unit));
  }
  document["results"] = rows.take();
  for (const std::string_view name : extensions)
    rows.add(name, [&](const Record& record) { return known(record.has_extension(name)); });
  document["extensions"] = rows.take();
  for (const std::string_view name : properties) {
    rows.add(name, [&](const Record& record) {
      const Property* property = record.property(name);
      return property ? property_json(*property) : Json();
    });
  }
  document["properties"] = rows.take();
  return document;
}

std::string report_text(Registry& registry, const http::Request& request) {
  return registry.readers().with([&](store::Database& db) {
    const store::Transaction snapshot(db, store::Transaction::Kind::read);
    const auto envelope = store::find_report(db, request.id);
    if (!envelope || !envelope->visible) throw http::Problem(404, "there is no report of that id");
    return store::report_text(db, envelope->seq);
  });
}

}  // namespace gpucensus::api
