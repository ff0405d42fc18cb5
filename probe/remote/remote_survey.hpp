// A survey of another machine.
#pragma once

#include <memory>
#include <optional>

#include "probe/remote/link.hpp"
#include "probe/suite/checked_suite.hpp"
#include "schema/report.hpp"

namespace gpucensus {

// This begins each line of standard error that explains a test's result. It sets them apart from progress.
inline constexpr std::string_view kFindingMark = "| ";

struct RemoteJob {
  std::optional<std::string> binary;   // in place of the build for that machine
  std::vector<std::string> arguments;  // of `run`, without --suite and --keep
  std::shared_ptr<const CheckedSuite> suite;
  std::optional<std::string> keep_folder;  // on this machine
};

// Copies the probe and the suite, runs them and removes them, passing on each line of standard error. Under
// an InterruptWatch, Ctrl-C stops the probe early and the report so far comes back. Throws
// std::runtime_error, or InvalidSuite.
Report survey_remote(Link& link, const RemoteJob& job, const std::function<void(std::string_view)>& progress);

}  // namespace gpucensus
