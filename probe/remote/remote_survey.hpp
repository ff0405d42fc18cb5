// A survey of another machine.
#pragma once

#include <optional>

#include "probe/remote/link.hpp"
#include "schema/report.hpp"

namespace gpucensus {

struct RemoteJob {
  std::optional<std::string> binary;   // in place of the build for that machine
  std::vector<std::string> arguments;  // of `run`
};

// Copies the probe, runs it and removes it, passing on each line of progress. Under an InterruptWatch,
// Ctrl-C stops the probe early and the report so far comes back. Throws std::runtime_error.
Report survey_remote(Link& link, const RemoteJob& job, const std::function<void(std::string_view)>& progress);

}  // namespace gpucensus
