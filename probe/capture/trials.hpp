// Replays drafts on the devices that they came from, and keeps those that pass.
#pragma once

#include "probe/capture/draft.hpp"

namespace gpucensus {

// Memory that a kernel only writes is first given a known start. That keeps the program's stale bytes out of
// the suite, and a buffer that happened to hold the right answer from passing a kernel that does nothing.
// Throws Interrupted.
std::vector<SuiteTest> keep_replaying_tests(const std::vector<Draft>& drafts, Staging& staging,
                                            std::vector<LeftOut>& left_out);

}  // namespace gpucensus
