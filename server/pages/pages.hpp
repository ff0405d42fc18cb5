// The pages. Each is rendered from the document of its JSON twin, by the template of its name in web/.
#pragma once

#include "server/service.hpp"

namespace gpucensus::pages {

using Page = http::Response(Registry&, const http::Request&);

// Of many entries (lists.cpp).
Page devices, check, features, workloads, ranking, regressions;
// Of a few, in depth (details.cpp).
Page device, compare;

// Of one report, and the forms that send and withdraw one (reports.cpp).
Page report;
using Form = http::Response(Service&, const http::Request&);
Form submit_form, submit, withdraw;

http::Response refusal(const http::Problem& problem);

}  // namespace gpucensus::pages
