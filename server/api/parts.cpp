// Responses, entries, outcomes and regressions as JSON.
#include "schema/time.hpp"
#include "server/api/documents.hpp"
#include "server/api/parameters.hpp"

namespace gpucensus::api {
namespace {

Json disputes_json(const Evidence& driver) {
  Json disputes = Json::array();
  if (!driver.disputed) return disputes;
  for (const Outcome& outcome : driver.outcomes) {
    if (!outcome.disputed() || outcome.is_test()) continue;
    disputes.push_back({{"workload", outcome.workload},
                        {"votes", outcome.votes()},
                        {"count", outcome.passed},
                        {"failures", outcome.failed},
                        {"lone_wrongs", outcome.lone_wrongs}});
  }
  return disputes;
}

Json open_failures_json(std::span<const OpenFailure> failures) {
  Json list = Json::array();
  for (const auto& [driver, outcome] : failures) {
    list.push_back({{"workload", outcome->workload},
                    {"status", status_name(*outcome)},
                    {"driver", driver->description.driver_label()},
                    {"driver_id", driver->description.driver_id}});
  }
  return list;
}

}  // namespace

http::Response json_response(const Json& document) {
  return {.type = "application/json", .body = dump_json(document) + "\n"};
}

http::Response problem_response(const http::Problem& problem) {
  Json document{{"type", "about:blank"},
                {"title", http::title_of(problem.status)},
                {"status", problem.status},
                {"detail", problem.what()}};
  if (!problem.field.empty()) document["field"] = problem.field;
  return {problem.status, "application/problem+json", dump_json(document) + "\n"};
}

Json known(const std::optional<query::Cursor>& cursor) { return cursor ? Json(text_of(*cursor)) : Json(); }

Json workload_json(const WorkloadInfo& workload) {
  return {{"name", workload.name},
          {"group", name_of(workload.group)},
          {"unit", name_of(workload.unit)},
          {"revision", workload.revision},
          {"higher_is_better", higher_is_better(workload.unit)},
          {"summary", workload.summary}};
}

Json item_json(const Entry& entry, const Evidence& driver) {
  const Description& identity = *entry.identity;
  const bool shown = &driver == entry.shown;
  const auto open_failures = shown ? entry.open_failures : std::span<const OpenFailure>();
  const Evidence* failing_update = shown ? entry.failing_update() : nullptr;
  Json item;
  item["id"] = entry.id;
  item["name"] = entry.name;
  item["api"] = name_of(identity.api);
  item["kind"] = name_of(identity.kind);
  item["type"] = name_of(identity.type);
  item["model"] = known(identity.model);
  item["chip"] = known(identity.chip);
  item["vendor"] = known(identity.vendor);
  item["reported_name"] = known(driver.description.name);
  item["driver"] = driver.description.driver_label();
  item["version"] = known(driver.description.version);
  item["support"] = name_of(shown ? entry.support : driver.support);
  item["checked"] = driver.passed + driver.failed;
  item["failed"] = driver.failed + open_failures.size();
  item["open_failures"] = open_failures_json(open_failures);
  item["failing_update"] = failing_update ? Json(failing_update->description.driver_label()) : Json();
  item["disputed"] = shown ? entry.disputed : driver.disputed;
  item["disputes"] = disputes_json(driver);
  item["reports"] = entry.reports;
  item["submitters"] = driver.submitters;
  item["updated"] = rfc3339(entry.received);
  Json& figures = item["figures"];
  for (const std::string_view name : kCoreWorkloads)
    figures[name] = known(driver.figure(*find_workload(name)));
  return item;
}

Json outcome_json(const Evidence& driver, const WorkloadInfo& workload) {
  const Outcome& outcome = *driver.outcome(workload);
  const auto figure = [&](double Figure::* part) {
    return driver.figure(workload) ? Json(*outcome.figure.*part) : Json();
  };
  Json result;
  result["workload"] = workload.name;
  result["status"] = status_name(outcome);
  result["unit"] = name_of(workload.unit);
  result["value"] = figure(&Figure::value);
  result["low"] = figure(&Figure::low);
  result["high"] = figure(&Figure::high);
  result["spread"] = figure(&Figure::spread);
  result["votes"] = outcome.votes();
  result["count"] = outcome.passed;
  result["failures"] = outcome.failed;
  result["lone_wrongs"] = outcome.lone_wrongs;
  result["disputed"] = outcome.disputed();
  result["detail"] = known(outcome.detail.view());
  result["metrics"] = driver.metrics(workload);
  return result;
}

Json judgement_json(const query::Judgement& judgement) {
  return {{"verdict", name_of(judgement.verdict)},
          {"reason", judgement.reason},
          {"allowlist", name_of(judgement.placement)},
          {"allowlist_reason", judgement.placement_reason}};
}

Json regression_json(const Regression& regression) {
  const auto side = [&](const Evidence& driver) {
    const Outcome& outcome = *driver.outcome_like(*regression.outcome);
    return Json{{"driver_id", driver.description.driver_id},
                {"driver", driver.description.driver_label()},
                {"os_build", known(driver.description.os_build)},
                {"status", status_name(outcome)},
                {"value", outcome.figure ? Json(outcome.figure->value) : Json()},
                {"submitters", driver.submitters}};
  };
  return {{"workload", regression.outcome->workload},
          {"unit", name_of(regression.outcome->unit())},
          {"change", regression.kind == ChangeKind::slower ? "slower" : "fails"},
          {"before", side(*regression.before)},
          {"after", side(*regression.after)},
          {"fixed", regression.fixed ? side(*regression.fixed) : Json()}};
}

}  // namespace gpucensus::api
