// Publishing a suite, and holding reports to what has been published. A refusal is a thrown Problem.
#pragma once

#include "server/api/call.hpp"

namespace gpucensus::api {

Handler post_suite;

// A test's name may be private, so a report is taken only if its owner has published each of its tests.
void require_published_tests(Registry& registry, const Submission& submission);

}  // namespace gpucensus::api
