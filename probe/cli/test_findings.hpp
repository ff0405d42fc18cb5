// What the user's tests showed beyond their results. It goes to the terminal and to --keep, and nowhere else.
#pragma once

#include "probe/cli/command.hpp"
#include "probe/supervisor/survey.hpp"

namespace gpucensus {

Option keep_option(std::optional<std::string>& folder);

// Makes the folder. Throws UsageError, also if there is no suite.
void prepare_keep_folder(const std::optional<std::string>& folder, const SurveyOptions& options);

// A heading and the outcome's explanation, or nothing if there is none. Each line begins with kFindingMark.
std::string finding_text(const Device& device, const TestOutcome& outcome);

// Writes such lines to standard error.
void print_findings(std::string_view lines);

// Surveys this machine with a line of progress, and then prints the findings.
Report survey_here(SurveyOptions options, const std::optional<std::string>& keep_folder);

}  // namespace gpucensus
