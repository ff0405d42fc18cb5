// The options that choose what to survey, shared by the commands that take them.
#pragma once

#include "probe/cli/command.hpp"
#include "probe/supervisor/survey.hpp"

namespace gpucensus {

// --api, --device and --timeout.
std::vector<Option> device_options(SurveyOptions& options);

// --suite, which chooses all the suite's tests and no workload.
Option suite_option(SurveyOptions& options, std::string help);

// The device options, and --suite, --only, --size and --sustain. Without --suite or --only, every workload is
// chosen.
std::vector<Option> survey_options(SurveyOptions& options);

// Workloads and groups by name, comma-separated, in the order of the list. Throws UsageError.
std::vector<const WorkloadInfo*> parse_workloads(const std::string& names);

// WxH. Throws UsageError.
Extent parse_size(const std::string& text);

// A positive number, of at most a day. Throws UsageError.
Seconds parse_seconds(const std::string& option, const std::string& text);

}  // namespace gpucensus
