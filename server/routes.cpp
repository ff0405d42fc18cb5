// The table of routes, and the handlers too small for a file of their own.
#include "server/routes.hpp"

#include "schema/report_json.hpp"
#include "server/api/documents.hpp"
#include "server/api/submissions.hpp"
#include "server/embedded_files.hpp"
#include "server/pages/pages.hpp"

namespace gpucensus {
namespace {

using http::Request;
using http::Response;

template <api::Document* Document>
Response json(Service& service, const Request& request) {
  return api::respond(Document, service.registry, request);
}

template <pages::Page* Page>
Response html(Service& service, const Request& request) {
  return Page(service.registry, request);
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

Response post_report(Service& service, const Request& request) {
  std::string submitter = service.guard.admit(request, bearer_token(request));
  const std::string report = upload_of(request.read_body(kMaxReportBytes));
  return api::receipt_response(
      api::submit(service.registry, report, std::move(submitter), request.headers.get("x-delete-token")));
}

Response post_import(Service& service, const Request& request) {
  std::string submitter = service.guard.admit(request, bearer_token(request));
  const ImportedHost host{std::string(request.query.get("maker")), std::string(request.query.get("model"))};
  const std::string report = api::imported_report(upload_of(request.read_body(kMaxImportBytes)), host);
  return api::receipt_response(
      api::submit(service.registry, report, std::move(submitter), request.headers.get("x-delete-token")));
}

Response delete_report(Service& service, const Request& request) {
  service.guard.charge(request);
  api::withdraw(service.registry, request.id, bearer_token(request));
  return {204};
}

Response get_metrics(Service& service, const Request&) {
  const std::int64_t reports = service.registry.refresh().reports;
  const std::size_t entries =
      service.registry.view().read([](const catalog::Index& index) { return index.rows().size(); });
  return {.type = "text/plain; version=0.0.4; charset=utf-8",
          .body = service.monitor.prometheus_text({reports, entries, service.transport.connections()})};
}

Response get_export(Service& service, const Request& request) {
  service.guard.charge(request);
  return api::public_export(service.registry);
}

Response get_report(Service& service, const Request& request) {
  return {.type = "application/json", .body = api::report_text(service.registry, request)};
}
Response get_allowlist(Service& service, const Request& request) {
  return api::allowlist(service.registry, request);
}
Response get_health(Service&, const Request&) {
  return {.type = "text/plain; charset=utf-8", .body = "ok\n"};
}
Response get_published(Service&, const Request& request) {
  return file(request.path.substr(request.path.rfind('/') + 1));
}

// clang-format off
constexpr Route kRoutes[] = {
    {"POST",   "/api/v1/reports",            Validity::moment,  post_report},
    {"POST",   "/api/v1/imports",            Validity::moment,  post_import},
    {"GET",    "/api/v1/reports/:id",        Validity::catalog, get_report},
    {"DELETE", "/api/v1/reports/:id",        Validity::moment,  delete_report},
    {"GET",    "/api/v1/devices",            Validity::catalog, json<api::devices>},
    {"GET",    "/api/v1/devices/:id",        Validity::catalog, json<api::device>},
    {"GET",    "/api/v1/check",              Validity::catalog, json<api::check>},
    {"GET",    "/api/v1/compare",            Validity::catalog, json<api::compare>},
    {"GET",    "/api/v1/features",           Validity::catalog, json<api::features>},
    {"GET",    "/api/v1/workloads",          Validity::catalog, json<api::workloads>},
    {"GET",    "/api/v1/workloads/:id",      Validity::catalog, json<api::ranking>},
    {"GET",    "/api/v1/regressions",        Validity::catalog, json<api::regressions>},
    {"GET",    "/api/v1/allowlist",          Validity::catalog, get_allowlist},
    {"GET",    "/api/v1/export",             Validity::catalog, get_export},
    {"GET",    "/api/v1/openapi.json",       Validity::release, get_published},
    {"GET",    "/api/v1/report.schema.json", Validity::release, get_published},
    {"GET",    "/",                          Validity::catalog, html<pages::devices>},
    {"GET",    "/devices/:id",               Validity::catalog, html<pages::device>},
    {"GET",    "/reports/:id",               Validity::catalog, html<pages::report>},
    {"GET",    "/check",                     Validity::catalog, html<pages::check>},
    {"GET",    "/compare",                   Validity::catalog, html<pages::compare>},
    {"GET",    "/features",                  Validity::catalog, html<pages::features>},
    {"GET",    "/workloads",                 Validity::catalog, html<pages::workloads>},
    {"GET",    "/workloads/:id",             Validity::catalog, html<pages::ranking>},
    {"GET",    "/regressions",               Validity::catalog, html<pages::regressions>},
    {"GET",    "/submit",                    Validity::moment,  pages::submit_form},
    {"POST",   "/submit",                    Validity::moment,  pages::submit},
    {"POST",   "/withdraw",                  Validity::moment,  pages::withdraw},
    {"GET",    "/static/:id",                Validity::release, get_published},
    {"GET",    "/healthz",                   Validity::moment,  get_health},
    {"GET",    "/metrics",                   Validity::moment,  get_metrics},
};
// clang-format on

}  // namespace

std::span<const Route> routes() { return kRoutes; }

}  // namespace gpucensus
