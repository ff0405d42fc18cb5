// The table of routes, and the handlers too small for a file of their own.
#include "server/routes.hpp"

#include "schema/report_json.hpp"
#include "server/api/documents.hpp"
#include "server/api/downloads.hpp"
#include "server/api/submissions.hpp"
#include "server/api/suites.hpp"
#include "server/embedded_files.hpp"
#include "server/pages/pages.hpp"

namespace gpucensus {
namespace {

using api::Call;
using http::Response;

template <api::Handler* Handle>
Response call_of(Service&, const Call& call) {
  return Handle(call);
}

template <auto Answer>
Response json_of(Service&, const Call& call) {
  return api::json_response(api::document_of(Answer(call)));
}

Response file(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".json", "application/json"}};
  for (const auto& [ending, type] : kTypes) {
    const auto bytes = name.ends_with(ending) ? find_embedded(web_files(), name) : std::nullopt;
    if (bytes) return {.type = type, .body = std::string(*bytes)};
  }
  throw http::Problem(404, "there is no such file");
}

// What a request sends: its body, or with `curl -F` the form's file.
std::string upload_of(http::Body body) {
  return body.bytes.empty() ? std::string(body.form.get("file")) : std::move(body.bytes);
}

Response store_report(const Call& call, std::string_view report, std::string submitter) {
  return api::receipt_response(
      api::submit(call.registry, report, std::move(submitter), call.request.headers.get("x-delete-token")));
}

Response post_report(Service&, const Call& call) {
  std::string submitter = call.guard.admit(call.request, bearer_token(call.request));
  return store_report(call, upload_of(call.request.read_body(kMaxReportBytes)), std::move(submitter));
}

Response post_import(Service&, const Call& call) {
  const http::Request& request = call.request;
  std::string submitter = call.guard.admit(request, bearer_token(request));
  const ImportedHost host{std::string(request.query.get("maker")), std::string(request.query.get("model"))};
  return store_report(call, api::imported_report(upload_of(request.read_body(kMaxImportBytes)), host),
                      std::move(submitter));
}

Response delete_report(Service&, const Call& call) {
  call.guard.charge(call.request);
  api::withdraw(call.registry, call.request.id, bearer_token(call.request));
  return {204};
}

Response get_report(Service&, const Call& call) {
  return {.type = "application/json", .body = api::answer_report(call)};
}

Response get_devices(Service&, const Call& call) {
  return api::json_response(api::document_of(api::answer_devices(call)));
}

Response get_check(Service&, const Call& call) {
  Json document = api::document_of(api::answer_check(call));
  document["profiles"] = api::profiles_json();
  return api::json_response(document);
}

Response get_workloads(Service&, const Call& call) {
  return api::json_response(api::workloads_document(call.index(), call.workloads()));
}

Response get_metrics(Service& service, const Call&) {
  const catalog::CatalogPtr catalog = service.registry.catalog();
  return {.type = "text/plain; version=0.0.4; charset=utf-8",
          .body = service.monitor.prometheus_text(
              {catalog->state.reports, catalog->all.entries().size(), service.transport.connections()})};
}

Response get_health(Service&, const Call&) { return {.type = "text/plain; charset=utf-8", .body = "ok\n"}; }

Response get_published(Service&, const Call& call) {
  return file(call.request.path.substr(call.request.path.rfind('/') + 1));
}

#define FILTERS "trusted q api kind type support vendor require profile verdict"
constexpr std::string_view kOfFeatures = FILTERS;
constexpr std::string_view kOfPaged = FILTERS " limit cursor";
constexpr std::string_view kOfLists = FILTERS " include sort limit cursor";
#undef FILTERS
constexpr std::string_view kOfDevice = "trusted driver limit cursor";
constexpr std::string_view kOfCompare = "trusted id ids differences";
constexpr std::string_view kOfAllowlist = "trusted require profile include format";

// clang-format off
constexpr Route kRoutes[] = {
    {"POST",   "/api/v1/reports",            Validity::moment,  post_report},
    {"POST",   "/api/v1/imports",            Validity::moment,  post_import,                      "maker model"},
    {"GET",    "/api/v1/reports/:id",        Validity::catalog, get_report,                       "trusted"},
    {"DELETE", "/api/v1/reports/:id",        Validity::moment,  delete_report},
    {"GET",    "/api/v1/devices",            Validity::catalog, get_devices,                      kOfLists},
    {"GET",    "/api/v1/devices/:id",        Validity::catalog, json_of<api::answer_device>,      kOfDevice},
    {"GET",    "/api/v1/check",              Validity::catalog, get_check,                        kOfLists},
    {"GET",    "/api/v1/compare",            Validity::catalog, json_of<api::answer_comparison>,  kOfCompare},
    {"GET",    "/api/v1/features",           Validity::catalog, json_of<api::answer_features>,    kOfFeatures},
    {"GET",    "/api/v1/workloads",          Validity::catalog, get_workloads,                    "trusted"},
    {"GET",    "/api/v1/workloads/:id",      Validity::catalog, json_of<api::answer_ranking>,     kOfLists},
    {"GET",    "/api/v1/regressions",        Validity::catalog, json_of<api::answer_regressions>, kOfPaged},
    {"POST",   "/api/v1/suites",             Validity::moment,  call_of<api::post_suite>},
    {"GET",    "/api/v1/suites/:id",         Validity::catalog, json_of<api::answer_suite>,       kOfPaged},
    {"GET",    "/api/v1/allowlist",          Validity::catalog, call_of<api::get_allowlist>,      kOfAllowlist},
    {"GET",    "/api/v1/export",             Validity::catalog, call_of<api::get_export>,         "trusted"},
    {"GET",    "/api/v1/openapi.json",       Validity::release, get_published},
    {"GET",    "/api/v1/report.schema.json", Validity::release, get_published},
    {"GET",    "/",                          Validity::catalog, call_of<pages::devices>,          kOfLists},
    {"GET",    "/devices/:id",               Validity::catalog, call_of<pages::device>,           kOfDevice},
    {"GET",    "/reports/:id",               Validity::catalog, call_of<pages::report>,           "trusted"},
    {"GET",    "/check",                     Validity::catalog, call_of<pages::check>,            kOfLists},
    {"GET",    "/compare",                   Validity::catalog, call_of<pages::compare>,          kOfCompare},
    {"GET",    "/features",                  Validity::catalog, call_of<pages::features>,         kOfFeatures},
    {"GET",    "/workloads",                 Validity::catalog, call_of<pages::workloads>,        "trusted"},
    {"GET",    "/workloads/:id",             Validity::catalog, call_of<pages::ranking>,          kOfLists},
    {"GET",    "/regressions",               Validity::catalog, call_of<pages::regressions>,      kOfPaged},
    {"GET",    "/suites/:id",                Validity::catalog, call_of<pages::suite>,            kOfPaged},
    {"GET",    "/submit",                    Validity::moment,  call_of<pages::submit_form>},
    {"POST",   "/submit",                    Validity::moment,  call_of<pages::submit>},
    {"POST",   "/withdraw",                  Validity::moment,  call_of<pages::withdraw>},
    {"GET",    "/static/:id",                Validity::release, get_published},
    {"GET",    "/healthz",                   Validity::moment,  get_health},
    {"GET",    "/metrics",                   Validity::moment,  get_metrics},
};
// clang-format on

}  // namespace

std::span<const Route> routes() { return kRoutes; }

}  // namespace gpucensus
