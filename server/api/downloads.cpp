// Streams allow-lists and the public export.
#include "server/api/downloads.hpp"

#include "schema/verdict/allowlist_file.hpp"
#include "server/api/parameters.hpp"
#include "server/registry/transfer.hpp"

namespace gpucensus::api {

http::Response get_allowlist(const Call& call) {
  const std::string_view format = call.request.query.get("format");
  if (!format.empty() && format != "json" && format != "csv")
    throw http::Problem(400, "format: must be json or csv", "format");
  const auto list = std::make_shared<Allowlist>(allowlist_options_of(call.request.query, call.workloads()));
  for (const EntryPtr& entry : call.index().entries()) {
    call.slot->limit_long_work();
    list->add(entry);
  }

  const bool csv = format == "csv";
  http::Response response{.type = csv ? "text/csv; charset=utf-8" : "application/json"};
  response.stream = [list, file = AllowlistFile(*list, csv ? AllowlistFormat::csv : AllowlistFormat::json)](
                        std::string& part) mutable { return file.write_part(part); };
  if (csv) response.headers.add("Content-Disposition", R"(attachment; filename="allowlist.csv")");
  return response;
}

// Each part is read in a transaction of its own, so a slow client holds up nothing.
http::Response get_export(const Call& call) {
  call.guard.charge(call.request);
  http::Response response{.type = "application/x-ndjson"};
  response.stream = [&readers = call.registry.readers(), trusted = call.trusted,
                     seq = std::int64_t{0}](std::string& part) mutable {
    return readers.with([&](store::Database& db) {
      const store::Transaction snapshot(db, store::Transaction::Kind::read);
      return export_public_part(db, trusted, seq, part);
    });
  };
  response.headers.add("Content-Disposition", R"(attachment; filename="gpucensus-reports.ndjson")");
  return response;
}

}  // namespace gpucensus::api
