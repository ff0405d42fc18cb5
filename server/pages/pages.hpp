// The pages. Each shows the same typed answer as its JSON twin, through the template of its name in web/.
#pragma once

#include "server/api/call.hpp"

namespace gpucensus::pages {

// Of many entries (lists.cpp).
api::Handler devices, check, features, workloads, ranking, regressions, suite;
// Of a few, in depth (details.cpp).
api::Handler device, compare;
// Of one report, and the forms that send and withdraw one (reports.cpp).
api::Handler report, submit_form, submit, withdraw;

http::Response refusal(const http::Problem& problem);

}  // namespace gpucensus::pages
