// Pages on one report: the form that sends it, its receipt, and what it says.
#include "schema/display.hpp"
#include "schema/identity/identity.hpp"
#include "schema/report_json.hpp"
#include "schema/text.hpp"
#include "server/api/answers.hpp"
#include "server/api/submissions.hpp"
#include "server/http/work_slot.hpp"
#include "server/pages/charts.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/render.hpp"

namespace gpucensus::pages {
namespace {

using api::Call;
using http::Problem;
using http::Response;

constexpr std::size_t kFormBytes = 8192;  // of a form's small fields and boundaries

Json entry_link(const catalog::Index& index, const std::optional<Identity>& identity) {
  const EntryPtr entry = identity ? index.find(identity->id) : nullptr;
  return entry ? Json{{"id", entry->id}, {"name", entry->name}} : Json();
}

Json report_data(const catalog::Index& index, const Report& report) {
  Json data = to_json(report);
  data["host_line"] = host_line(report.host);
  data["conditions"] = conditions_line(report.host);
  data["dated"] = report.created != kUnknownDate;
  for (std::size_t i = 0; i < report.devices.size(); ++i) {
    const Device& device = report.devices[i];
    Json& shown = data["devices"][i];
    shown["line"] = device_line(device);
    shown["entry"] = entry_link(index, identify(report.host, device));
    shown["properties"] = property_rows(device.properties);
    if (device.sustained) shown["curve"] = curve(*device.sustained);
    for (std::size_t j = 0; j < device.results.size(); ++j)
      shown["results"][j]["notes"] = result_notes(device.results[j]);
  }
  for (std::size_t i = 0; i < report.runtimes.size(); ++i) {
    const Runtime& runtime = report.runtimes[i];
    Json& shown = data["runtimes"][i];
    shown["words"] = runtime_words(runtime.status);
    const bool lacking = runtime.status == RuntimeStatus::absent || runtime.status == RuntimeStatus::failed;
    shown["entry"] = lacking ? entry_link(index, identify_model(report.host, runtime.api)) : Json();
  }
  return data;
}

// A report that the operator has hidden gets its receipt, and nothing of it is shown.
Response receipt_page(Registry& registry, const api::Receipt& receipt) {
  const catalog::CatalogPtr catalog = registry.catalog();
  const http::WorkSlot slot;
  const auto report = registry.readers().with([&](store::Database& db) {
    const store::Transaction snapshot(db, store::Transaction::Kind::read);
    return store::visible_report(db, receipt.id);
  });
  Json data = report_data(catalog->all, report.value_or(Report{.id = receipt.id}));
  data["delete_token"] = receipt.delete_token;
  return render("receipt", std::move(data), receipt.delete_token.empty() ? 200 : 201);
}

Json form_data(const http::Guard& guard, const http::Fields& form) {
  Json data{{"needs_token", guard.policy().require_token}};
  for (const char* name : {"text", "maker", "model"}) data[name] = form.get(name);
  return data;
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

Response report(const Call& call) {
  return render("report", report_data(call.index(), read_json(api::answer_report(call))),
                Address(call.request));
}

Response submit_form(const Call& call) { return render("submit", form_data(call.guard, {})); }

// After a refusal, the form comes back with the cause and with what was typed.
Response submit(const Call& call) {
  http::Fields form;
  try {
    form = call.request.read_body(kMaxImportBytes + kFormBytes).form;
    std::string submitter = call.guard.admit(call.request, trim(form.get("token")));
    return receipt_page(call.registry, api::submit(call.registry, report_of(form), std::move(submitter), {}));
  } catch (const Problem& problem) {
    const http::WorkSlot slot;
    Json data = form_data(call.guard, form);
    data["problem"] = problem.what();
    Response response = render("submit", std::move(data), problem.status);
    if (problem.retry_seconds > 0) response.headers.add("Retry-After", std::to_string(problem.retry_seconds));
    return response;
  }
}

Response withdraw(const Call& call) {
  call.guard.charge(call.request);
  const http::Fields form = call.request.read_body(kFormBytes).form;
  api::withdraw(call.registry, form.get("id"), trim(form.get("token")));
  return render("notice", {{"title", "Withdrawn"}, {"text", "The report is deleted, and no longer counts."}});
}

}  // namespace gpucensus::pages
