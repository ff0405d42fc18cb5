// Responses, entries, outcomes and regressions as JSON.
#include "server/api/json.hpp"

#include "schema/time.hpp"
#include "server/api/documents.hpp"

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

Json item_json(const catalog::Entry& entry, const Record& record) {
  const catalog::Description& identity = *entry.identity;
  Json figures = Json::object();
  for (const std::string_view name : kCoreWorkloads)
    figures[name] = known(record.figure(*find_workload(name), ""));

  OrderedObject item;
  item.add("api", name_of(identity.api));
  item.add("checked", record.tally.passed + record.tally.failed);
  item.add("chip", known(identity.chip));
  item.add("disputed", &record == entry.shown ? entry.disputed() : record.tally.disputed);
  item.add("driver", record.driver_label());
  item.add("failed", record.tally.failed);
  item.add("figures", std::move(figures));
  item.add("id", entry.id.str());
  item.add("kind", name_of(identity.kind));
  item.add("model", known(identity.model));
  item.add("name", entry.name);
  item.add("reported_name", known(record.description().name));
  item.add("reports", entry.reports);
  item.add("submitters", record.submitters);
  item.add("support", name_of(record.tally.support));
  item.add("type", name_of(identity.type));
  item.add("updated", rfc3339(entry.updated));
  item.add("vendor", known(identity.vendor));
  item.add("version", known(record.description().version));
  return item.take();
}

Json outcome_json(const Record& record, const WorkloadInfo& workload) {
  const std::optional<Outcome>& outcome = record.tally.outcomes[catalog::index_of(workload)];
  if (!outcome) return {};
  const auto figure = [&](catalog::Decimal value) {
    return outcome->has_figure() ? Json(value.value()) : Json();
  };
  OrderedObject result;
  Json metrics = Json::object();
  for (const catalog::Metric& metric : record.tally.metrics_of(*outcome))
    metrics[metric.name.str()] = metric.value.value();
  result.add("count", outcome->passed);
  result.add("detail", known(outcome->detail));
  result.add("disputed", outcome->disputed());
  result.add("failures", outcome->failed);
  result.add("high", figure(outcome->high));
  result.add("low", figure(outcome->low));
  result.add("metrics", std::move(metrics));
  result.add("spread", figure(outcome->spread));
  result.add("status", outcome->status() ? name_of(*outcome->status()) : "unknown");
  result.add("unit", name_of(workload.unit));
  result.add("value", figure(outcome->median));
  result.add("votes", outcome->votes());
  result.add("workload", workload.name);
  return result.take();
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
