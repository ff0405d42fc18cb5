// Pages on one report: the form that sends it, its receipt, and what it says.
#include "schema/display.hpp"
#include "schema/identity/identity.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "server/api/documents.hpp"
#include "server/api/submissions.hpp"
#include "server/http/work_slot.hpp"
#include "server/pages/charts.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"

namespace gpucensus::pages {
namespace {

using http::Problem;
using http::Request;
using http::Response;

constexpr std::size_t kFormBytes = 8192;  // of a form's small fields and boundaries

Json entry_link(Registry& registry, const std::optional<Identity>& identity) {
  if (!identity) return {};
  const auto entry =
      registry.view().read([&](const catalog::Index& index) { return index.find(identity->id); });
  return entry ? Json{{"id", entry->id.str()}, {"name", entry->name}} : Json();
}

Json report_document(Registry& registry, const Request& request) {
  const Report report = read_json(api::report_text(registry, request));
  Json document = Json::parse(write_json(report));
  document["host_line"] = host_line(report.host);
  document["conditions"] = conditions_line(report.host);
  document["dated"] = report.created != kUnknownDate;
  for (std::size_t i = 0; i < report.devices.size(); ++i) {
    Json& device = document["devices"][i];
    device["line"] = device_line(report.devices[i]);
    if (const auto& run = report.devices[i].sustained) device["curve"] = curve(*run);
    device["entry"] = entry_link(registry, identify(report.host, report.devices[i]));
  }
  for (std::size_t i = 0; i < report.runtimes.size(); ++i) {
    const Runtime& runtime = report.runtimes[i];
    Json& shown = document["runtimes"][i];
    shown["words"] = runtime_words(runtime.status);
    const bool lacking = runtime.status == RuntimeStatus::absent || runtime.status == RuntimeStatus::failed;
    shown["entry"] = lacking ? entry_link(registry, identify_model(report.host, runtime.api)) : Json();
  }
  return document;
}

// A report that the operator has hidden gets its receipt, and nothing of it is shown.
Response receipt_page(Registry& registry, const api::Receipt& receipt) {
  const http::WorkSlot slot;
  Json document{{"id", receipt.id}};
  registry.refresh();
  try {
    document = report_document(registry, {.id = receipt.id});
  } catch (const Problem&) {
    document["devices"] = document["runtimes"] = Json::array();
  }
  document["delete_token"] = receipt.delete_token;
  return render("receipt", std::move(document), receipt.delete_token.empty() ? 200 : 201);
}

Json form_document(const Service& service, const http::Fields& form) {
  Json document{{"needs_token", service.guard.policy().require_token}};
  for (const char* name : {"text", "maker", "model"}) document[name] = form.get(name);
  return document;
}

// The form's file or text, as a report.
std::string report_of(const http::Fields& form) {
  const std::string_view file = form.get("file");
  const bool pasted = !trim(form.get("text"), " \t\r\n").empty();
  if (file.empty() && !pasted) throw Problem(400, "choose a file that is not empty, or paste its text");
  if (!file.empty() && pasted)
    throw Problem(400, "the form has both a file and pasted text: send one at a time");
  const std::string_view text = pasted ? form.get("text") : file;
  if (contains(text, R"("runtimes")")) return std::string(text);
  return api::imported_report(text, {std::string(form.get("maker")), std::string(form.get("model"))});
}

}  // namespace

Response report(Registry& registry, const Request& request) {
  return render("report", report_document(registry, request), request);
}

Response submit_form(Service& service, const Request&) {
  return render("submit", form_document(service, {}));
}

// After a refusal, the form comes back with the cause and with what was typed.
Response submit(Service& service, const Request& request) {
  http::Fields form;
  try {
    form = request.read_body(kMaxImportBytes + kFormBytes).form;
    std::string submitter = service.guard.admit(request, trim(form.get("token")));
    return receipt_page(service.registry,
                        api::submit(service.registry, report_of(form), std::move(submitter), {}));
  } catch (const Problem& problem) {
    const http::WorkSlot slot;
    Json document = form_document(service, form);
    document["problem"] = problem.what();
    Response response = render("submit", std::move(document), problem.status);
    if (problem.retry_seconds > 0) response.headers.add("Retry-After", std::to_string(problem.retry_seconds));
    return response;
  }
}

Response withdraw(Service& service, const Request& request) {
  service.guard.charge(request);
  const http::Fields form = request.read_body(kFormBytes).form;
  api::withdraw(service.registry, form.get("id"), trim(form.get("token")));
  return render("notice", {{"title", "Withdrawn"}, {"text", "The report is deleted, and no longer counts."}});
}

}  // namespace gpucensus::pages
