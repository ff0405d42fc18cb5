// Typed answers as the JSON that schema/openapi.json describes. Unknown is always null, never an empty
// string.
#pragma once

#include "schema/json.hpp"
#include "server/api/answers.hpp"

namespace gpucensus::api {

inline Json known(std::string_view text) { return text.empty() ? Json() : Json(text); }
template <class T>
Json known(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
Json known(const std::optional<query::Cursor>& cursor);

// To four places.
inline double rounded_share(double share) { return std::round(1e4 * share) / 1e4; }

// The parts that documents share (parts.cpp).
Json workload_json(const WorkloadInfo& workload);
// A line of the device list, by the given one of the entry's drivers.
Json item_json(const Entry& entry, const Evidence& driver);
Json outcome_json(const Evidence& driver, const WorkloadInfo& workload);
Json judgement_json(const query::Judgement& judgement);
Json regression_json(const Regression& regression);

// On many entries (list_documents.cpp).
Json document_of(const query::Listing& listing);
Json document_of(const Features& features);
Json document_of(const query::RegressionPage& page);
Json document_of(const query::SuiteTable& table);
Json workloads_document(const catalog::Index& index, const WorkloadSet& workloads);
Json profiles_json();

// On a few, in depth (detail_documents.cpp).
Json document_of(const query::DeviceDetails& details);
Json document_of(const query::Comparison& comparison);

http::Response json_response(const Json& document);
http::Response problem_response(const http::Problem& problem);

}  // namespace gpucensus::api
