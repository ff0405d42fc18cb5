// SQL for drivers, runs, descriptions and outcomes. migrations/002_runs.sql has the columns.
#include "server/store/runs.hpp"

#include <fmt/format.h>

#include "schema/json.hpp"
#include "schema/report_json.hpp"
#include "server/crypto.hpp"
#include "server/store/columns.hpp"

namespace gpucensus::store {
namespace {

// Raise it when what is derived from a report changes between releases.
constexpr int kDerivationRevision = 3;

// These two hand `use` the members of a row, in the order of its table's columns after `driver` and `seq`.
auto with_header_columns(auto& h, auto use) {
  return use(h.report_id, h.device, h.format, h.arrival.submitter, h.arrival.trusted, h.arrival.received,
             h.label, h.created, h.authority, h.repeats_entry, h.measured, h.coverage, h.suites,
             h.app_loadable, h.sustained_ratio, h.sustained_device);
}

auto with_description_columns(auto& d, auto& unit_properties, auto use) {
  return use(d.entry, d.group, d.model, d.chip, d.vendor, d.api, d.type, d.kind, d.unplaced, d.known_model,
             d.driver_id, d.family, d.release.kind, d.release.text, d.os_build, d.os_build_date, d.power_mode,
             d.runtime, d.tool, d.name, d.reported_vendor, d.driver, d.version, d.device_version,
             d.compute_units, d.clock_mhz, d.memory_bytes, d.host_kind, d.host_maker, d.host_model, d.module,
             d.soc, d.os, d.os_version, d.arch, unit_properties, d.traits_digest);
}

// Gives a function that inserts its arguments into the table. Each table has its own types of members, and so
// its own statement.
auto row_inserter(Database& db, const char* table, std::int64_t driver, std::int64_t seq) {
  return [=, &db](const auto&... members) {
    const std::vector<Value> row = to_row(driver, seq, members...);
    static const std::string sql =
        fmt::format("INSERT INTO {} VALUES ({})", table, fmt::join(std::string(row.size(), '?'), ", "));
    db.run(sql.c_str(), row);
  };
}

std::vector<std::int64_t> integers(Rows rows) {
  std::vector<std::int64_t> all;
  while (rows.next()) all.push_back(rows.integer(0));
  return all;
}

std::int64_t touch_driver(Database& db, const Description& d, std::int64_t change) {
  Rows rows = db.query(
      "INSERT INTO drivers (entry, driver_id, change) VALUES (?1, ?2, ?3) "
      "ON CONFLICT (entry, driver_id) DO UPDATE SET change = ?3 RETURNING id",
      {d.entry, d.driver_id, change});
  rows.next();
  return rows.integer(0);
}

void insert_outcome(Database& db, std::int64_t driver, std::int64_t seq, const Outcome& outcome) {
  Json metrics;
  for (const Metric& metric : outcome.metrics) metrics[metric.name.view()] = metric.value;
  std::optional<double> value, noise;
  if (outcome.figure) std::tie(value, noise) = std::pair(outcome.figure->value, outcome.figure->spread);
  row_inserter(db, "outcomes", driver, seq)(
      outcome.workload, outcome.revision, outcome.status, value, noise, outcome.shortened,
      metrics.is_null() ? std::nullopt : std::optional(dump_json(metrics)), outcome.detail.view());
}

Outcome outcome_in(const Rows& rows) {
  Outcome outcome;
  std::string_view metrics, detail;
  std::optional<double> value;
  double noise = 0;
  from_row(rows, outcome.workload, outcome.revision, outcome.status, value, noise, outcome.shortened, metrics,
           detail);
  outcome.detail = SharedText(detail);
  if (value) outcome.figure = {*value, *value, *value, noise};
  if (metrics.empty()) return outcome;
  const Json object = parse_json(metrics);
  outcome.metrics.reserve(object.size());
  for (const auto& [name, number] : object.get_ref<const Json::object_t&>())
    outcome.metrics.push_back({SharedText(name), number});
  return outcome;
}

}  // namespace

CatalogState catalog_state(Database& db) {
  Rows rows = db.query("SELECT signature, epoch, change, reports, suites_change FROM catalog");
  rows.next();
  return {std::string(rows.bytes(0)), rows.integer(1), rows.integer(2), rows.integer(3), rows.integer(4)};
}

void set_catalog_state(Database& db, const CatalogState& state) {
  db.run("UPDATE catalog SET signature = ?, epoch = ?, change = ?, reports = ?, suites_change = ?",
         {state.signature, state.epoch, state.change, state.reports, state.suites_change});
}

const std::string& own_signature() {
  static const std::string text = [] {
    std::string workloads;
    for (const WorkloadInfo& workload : kWorkloads)
      workloads += fmt::format("{} {} {},", workload.name, workload.revision, name_of(workload.unit));
    return fmt::format("{}-{}-{}", GPUCENSUS_VERSION, kDerivationRevision, sha256(workloads).substr(0, 8));
  }();
  return text;
}

void require_own(const CatalogState& state) {
  if (state.signature == own_signature()) return;
  throw Error(Error::Kind::other,
              "another release of gpucensus-server made this catalog: use that one, or start this one with "
              "`serve` first");
}

std::string digest_of(const Traits& traits) {
  Json all = Json::array({traits.extensions ? Json(*traits.extensions) : Json()});
  for (const auto& property : traits.properties) {
    all.push_back(property->first);
    all.push_back(to_json(property->second));
  }
  return sha256(dump_json(all)).substr(0, 32);
}

void insert_run(Database& db, std::int64_t seq, const Run& run, std::int64_t change) {
  const std::int64_t driver = touch_driver(db, run.description, change);
  Json object = Json::object();
  for (const auto& [name, value] : run.description.unit_properties) object[name] = to_json(value);
  const std::string unit_properties = dump_json(object);
  with_header_columns(run.header, row_inserter(db, "runs", driver, seq));
  with_description_columns(run.description, unit_properties, row_inserter(db, "descriptions", driver, seq));
  for (const Outcome& outcome : run.outcomes) insert_outcome(db, driver, seq, outcome);
}

void delete_runs(Database& db, std::int64_t seq, std::int64_t change) {
  for (const std::int64_t driver : integers(db.query("SELECT driver FROM runs WHERE seq = ?", {seq}))) {
    db.run("DELETE FROM runs WHERE driver = ? AND seq = ?", {driver, seq});
    db.run("DELETE FROM descriptions WHERE driver = ? AND seq = ?", {driver, seq});
    db.run("DELETE FROM outcomes WHERE driver = ? AND seq = ?", {driver, seq});
    db.run("UPDATE drivers SET change = ? WHERE id = ?", {change, driver});
    if (!db.query("SELECT 1 FROM runs WHERE driver = ?", {driver}).next())
      db.run("UPDATE drivers SET entry = NULL, driver_id = NULL WHERE id = ?", {driver});
  }
}

void delete_all_runs(Database& db) {
  for (const char* sql :
       {"DELETE FROM drivers", "DELETE FROM runs", "DELETE FROM descriptions", "DELETE FROM outcomes"})
    db.run(sql);
}

std::vector<std::int64_t> drivers_changed_since(Database& db, std::int64_t change) {
  return integers(db.query("SELECT id FROM drivers WHERE change > ?", {change}));
}

std::vector<std::int64_t> reports_of_suite(Database& db, std::string_view suite) {
  return integers(
      db.query("SELECT DISTINCT seq FROM runs WHERE instr(' ' || suites || ' ', ' ' || ? || ' ')", {suite}));
}

std::map<std::int64_t, RunHeader> run_headers(Database& db, std::int64_t driver) {
  std::map<std::int64_t, RunHeader> headers;
  for (Rows rows = db.query("SELECT * FROM runs WHERE driver = ?", {driver}); rows.next();) {
    std::int64_t seq = 0;
    RunHeader header;
    with_header_columns(header, [&](auto&... members) { from_row(rows, driver, seq, members...); });
    headers.emplace_hint(headers.end(), seq, std::move(header));
  }
  return headers;
}

Run load_run(Database& db, std::int64_t driver, std::int64_t seq, const RunHeader& header) {
  Run run{header};
  for (Rows rows = db.query("SELECT * FROM descriptions WHERE driver = ? AND seq = ?", {driver, seq});
       rows.next();) {
    std::string_view unit_properties;
    with_description_columns(run.description, unit_properties,
                             [&](auto&... members) { from_row(rows, driver, seq, members...); });
    run.description.unit_properties = unit_properties_of(from_json<Properties>(parse_json(unit_properties)));
  }
  Rows rows = db.query(
      "SELECT workload, revision, status, value, noise, shortened, metrics, detail FROM outcomes "
      "WHERE driver = ? AND seq = ?",
      {driver, seq});
  run.outcomes.reserve(std::ranges::count(header.coverage, ':'));
  while (rows.next()) run.outcomes.push_back(outcome_in(rows));
  return run;
}

std::vector<RecentRun> recent_runs(Database& db, const Description& driver, bool trusted_only,
                                   std::int64_t count) {
  Rows rows = db.query(
      "SELECT seq, report_id, received FROM runs WHERE trusted >= ? AND "
      "driver = (SELECT id FROM drivers WHERE entry = ? AND driver_id = ?) ORDER BY seq DESC LIMIT ?",
      to_row(trusted_only, driver.entry, driver.driver_id, count));
  std::vector<RecentRun> runs;
  while (rows.next()) {
    RecentRun& run = runs.emplace_back();
    from_row(rows, run.seq, run.report_id, run.received);
  }
  return runs;
}

}  // namespace gpucensus::store
