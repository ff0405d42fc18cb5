// What each route answers, as JSON. The API sends these, and the pages are rendered from the same ones.
// schema/openapi.json describes them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "server/http/message.hpp"
#include "server/registry/registry.hpp"

namespace gpucensus::api {

using Document = nlohmann::json(Registry&, const http::Request&);

// Of many entries (lists.cpp).
Document devices, check, workloads, ranking, features, regressions;
// Of a few, in depth (details.cpp).
Document device, compare;

// The visible report of the request's id.
std::string report_text(Registry& registry, const http::Request& request);

http::Response json_response(const nlohmann::json& document);
http::Response respond(Document* document, Registry& registry, const http::Request& request);
http::Response problem_response(const http::Problem& problem);

// These two stream (downloads.cpp).
http::Response allowlist(Registry& registry, const http::Request& request);
http::Response public_export(Registry& registry);

}  // namespace gpucensus::api
