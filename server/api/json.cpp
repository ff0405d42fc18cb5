// Responses, entries, outcomes and regressions as JSON.
#include "server/api/json.hpp"

#include "server/api/documents.hpp"
#include "server/clock.hpp"

namespace gpucensus::api {

using catalog::Outcome;
using catalog::Record;

std::string dump(const Json& document) {
  return document.dump(-1, ' ', false, Json::error_handler_t::replace);
}

http::Response json_response(const Json& document) {
  return {.type = "application/json", .body = dump(document) + "\n"};
}

http::Response respond(Document* document, Registry& registry, const http::Request& request) {
  return json_response(document(registry, request));
}

http::Response problem_response(const http::Problem& problem) {
  Json document{{"type", "about:blank"},
                {"title", http::title_of(problem.status)},
                {"status", problem.status},
                {"detail", problem.what()}};
  if (!problem.field.empty()) document["field"] = problem.field;
  return {problem.status, "application/problem+json", dump(document) + "\n"};
}

Json property_json(const Property& property) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return Json();
        } else {
          return Json(held);
        }
      },
      property);
}

Json workload_json(const WorkloadInfo& workload) {
  return {{"name", workload.name},
          {"group", name_of(workload.group)},
          {"unit", name_of(workload.unit)},
          {"revision", workload.revision},
          {"higher_is_better", higher_is_better(workload.unit)},
          {"summary", workload.summary}};
}

// Lists spend most of their time here, so fields are added in the order that the object keeps them.
Json item_json(const catalog::Entry& entry, const Record& record) {
  const catalog::Description& identity = *entry.identity;
  Json figures = Json::object();
  for (const std::string_view name : kCoreWorkloads)
    figures[name] = known(record.figure(*find_workload(name), ""));

  Json::object_t item;
  const auto add = [&](const char* name, Json value) {
    item.emplace_hint(item.end(), name, std::move(value));
  };
  add("api", name_of(identity.api));
  add("checked", record.tally.passed + record.tally.failed);
  add("chip", known(identity.chip));
  add("disputed", &record == entry.shown ? entry.disputed() : record.tally.disputed);
  add("driver", record.driver_label());
  add("failed", record.tally.failed);
  add("figures", std::move(figures));
  add("id", entry.id.str());
  add("kind", name_of(identity.kind));
  add("model", known(identity.model));
  add("name", entry.name);
  add("reported_name", known(record.description().name));
  add("reports", entry.reports);
  add("submitters", record.submitters);
  add("support", name_of(record.tally.support));
  add("type", name_of(identity.type));
  add("updated", rfc3339(entry.updated));
  add("vendor", known(identity.vendor));
  add("version", known(record.description().version));
  return Json(std::move(item));
}

Json outcome_json(const Record& record, const WorkloadInfo& workload) {
  const std::optional<Outcome>& outcome = record.tally.outcomes[catalog::index_of(workload)];
  if (!outcome) return {};
  const auto figure = [&](catalog::Decimal value) {
    return outcome->has_figure() ? Json(value.value()) : Json();
  };
  Json::object_t result;
  const auto add = [&](const char* name, Json value) {
    result.emplace_hint(result.end(), name, std::move(value));
  };
  Json metrics = Json::object();
  for (const catalog::Metric& metric : record.tally.metrics_of(*outcome))
    metrics[metric.name.str()] = metric.value.value();
  add("count", outcome->passed);
  add("detail", known(outcome->detail));
  add("disputed", outcome->disputed());
  add("failures", outcome->failed);
  add("high", figure(outcome->high));
  add("low", figure(outcome->low));
  add("metrics", std::move(metrics));
  add("spread", figure(outcome->spread));
  add("status", outcome->status() ? name_of(*outcome->status()) : "unknown");
  add("unit", name_of(workload.unit));
  add("value", figure(outcome->median));
  add("votes", outcome->votes());
  add("workload", workload.name);
  return Json(std::move(result));
}

Json regression_json(const catalog::Regression& regression) {
  const WorkloadInfo& workload = *regression.workload;
  const auto side = [&](const Record& record) {
    return Json{{"driver_id", record.description().driver_id.str()},
                {"driver", record.driver_label()},
                {"os_build", known(record.description().os_build)},
                {"status", name_of(record.status(workload).value())},
                {"value", known(record.figure(workload, ""))},
                {"submitters", record.submitters}};
  };
  return {{"workload", workload.name},
          {"unit", name_of(workload.unit)},
          {"change", regression.after->status(workload) == Status::ok ? "slower" : "fails"},
          {"before", side(*regression.before)},
          {"after", side(*regression.after)},
          {"fixed", regression.fixed ? side(*regression.fixed) : Json()}};
}

}  // namespace gpucensus::api
