// From a request to the typed answer that both the API and a page render. A refusal is a thrown Problem.
#pragma once

#include "server/api/call.hpp"
#include "server/query/comparison.hpp"
#include "server/query/device.hpp"
#include "server/query/features.hpp"
#include "server/query/listing.hpp"
#include "server/query/regressions.hpp"
#include "server/query/suite.hpp"

namespace gpucensus::api {

query::Listing answer_devices(const Call& call, const query::Order& usual = {});
query::Listing answer_check(const Call& call);
query::Listing answer_ranking(const Call& call);

struct Features {
  query::Coverage coverage;
  std::vector<query::Facet> facets;
};
Features answer_features(const Call& call);

query::RegressionPage answer_regressions(const Call& call);
query::SuiteTable answer_suite(const Call& call);
query::DeviceDetails answer_device(const Call& call);

// The entries that a comparison asks for.
std::vector<std::string> compared_ids(const http::Fields& query);
query::Comparison answer_comparison(const Call& call);

// The visible report of the request's id, as it was sent.
std::string answer_report(const Call& call);

}  // namespace gpucensus::api
