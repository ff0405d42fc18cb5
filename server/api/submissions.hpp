// Taking and withdrawing reports, for the API and the pages alike. A refusal is a thrown Problem.
#pragma once

#include "schema/import/import.hpp"
#include "server/http/message.hpp"
#include "server/registry/registry.hpp"

namespace gpucensus::api {

struct Receipt {
  std::string id;
  std::string delete_token;  // empty for a repeat, whoever sends it
};

// Returns once the report is on disk. An empty `delete_token` asks for a new one.
Receipt submit(Registry& registry, std::string_view report, std::string submitter,
               std::string_view delete_token);
http::Response receipt_response(const Receipt& receipt);

// Another tool's output, as a report in JSON.
std::string imported_report(std::string_view text, const ImportedHost& host);

void withdraw(Registry& registry, std::string_view id, std::string_view delete_token);

}  // namespace gpucensus::api
