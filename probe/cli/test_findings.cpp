// Gathers build logs and mismatches during a survey, and saves the outputs that --keep asks for.
#include "probe/cli/test_findings.hpp"

#include <fmt/core.h>

#include <sstream>

#include "probe/cli/progress.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/files/files.hpp"
#include "probe/remote/remote_survey.hpp"
#include "probe/suite/npy.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

namespace fs = std::filesystem;

// Files of an earlier run are removed, since they would pass for this one's.
void keep_outcome(const fs::path& folder, const SuiteTest& test, const TestOutcome& outcome) {
  fs::create_directories(folder);
  for (std::size_t index = 0; index < test.args.size(); ++index) {
    const fs::path file = folder / fmt::format("{}.arg{}.npy", test.name, index);
    fs::remove(file);
    if (outcome.outputs.contains(index)) write_file(file, encode_npy(outcome.outputs.at(index)));
  }
  const fs::path log = folder / (test.name + ".log");
  fs::remove(log);
  if (!outcome.explanation.empty()) write_file(log, outcome.explanation);
}

}  // namespace

Option keep_option(std::optional<std::string>& folder) {
  return {"--keep", "DIR", "Save what each device gave for the suite's tests, as .npy files", store(folder)};
}

void prepare_keep_folder(const std::optional<std::string>& folder, const SurveyOptions& options) {
  if (!folder) return;
  if (!options.suite.checked) throw UsageError("--keep saves the outputs of a suite, so it needs --suite");
  std::error_code error;
  fs::create_directories(*folder, error);
  if (error) throw UsageError(fmt::format("--keep: cannot make {}: {}", *folder, error.message()));
}

std::string finding_text(const Device& device, const TestOutcome& outcome) {
  if (trim(outcome.explanation).empty()) return {};
  std::string text =
      fmt::format("{}{} on {} ({}): {}\n", kFindingMark, outcome.result.workload, printable(device.name),
                  api_title(device.api), status_words(outcome.result.status));
  std::istringstream lines{std::string(trim(outcome.explanation, "\r\n"))};
  for (std::string line; std::getline(lines, line);)
    text += fmt::format("{}  {}\n", kFindingMark, printable(line));
  return text;
}

void print_findings(std::string_view lines) { std::fwrite(lines.data(), 1, lines.size(), stderr); }

Report survey_here(SurveyOptions options, const std::optional<std::string>& keep_folder) {
  prepare_keep_folder(keep_folder, options);
  std::string findings;
  std::string keep_error;
  options.suite.wants_outputs = keep_folder.has_value();
  options.suite.on_outcome = [&](std::size_t place, const Device& device, const SuiteTest& test,
                                 const TestOutcome& outcome) {
    findings += finding_text(device, outcome);
    if (!keep_folder) return;
    try {
      keep_outcome(
          fs::path(*keep_folder) / fmt::format("device{}", options.devices.number.value_or(0) + place), test,
          outcome);
    } catch (const std::system_error& error) {
      keep_error = error.what();  // the results are still worth having
    }
  };
  Report report = [&] {
    const ProgressLine progress;
    return survey(options, std::cref(progress));
  }();
  print_findings(findings);
  if (!keep_error.empty()) print_error("--keep is incomplete: " + keep_error);
  return report;
}

}  // namespace gpucensus
