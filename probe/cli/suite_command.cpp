// `suite record` and `suite publish`.
#include <fmt/core.h>

#include <memory>

#include "probe/cli/submission.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/cli/test_findings.hpp"
#include "probe/suite/recording.hpp"

namespace gpucensus {
namespace {

struct RecordOptions {
  std::string file;
  SurveyOptions survey;
  bool force = false;
};

int record(const RecordOptions& options) {
  const Recording recording(read_suite(options.file), options.force);
  if (recording.suite().tests.empty()) {
    print_error(options.force
                    ? "no test has an 'out', so there is nothing to record"
                    : "no expected output is missing, so nothing was written. --force replaces them");
    return 1;
  }
  std::size_t tried = 0;
  int code = 0;
  recording.run(
      {.devices = options.survey.devices, .timeout = options.survey.timeout},
      [&](const Device& device, const TestOutcome& outcome, const std::vector<std::string>& written) {
        ++tried;
        for (const std::string& file : written)
          print(printable(fmt::format("{}: wrote {} from {} ({})", outcome.result.workload, file, device.name,
                                      api_title(device.api))) +
                '\n');
        const Result& result = outcome.result;
        if (result.status == Status::ok) return;
        print_error(fmt::format("{} was not recorded: {} ({})", result.workload, status_words(result.status),
                                result.detail));
        print_findings(finding_text(device, outcome));
        code = 1;
      });
  if (const std::size_t left = recording.suite().tests.size() - tried; left != 0)
    print_error(fmt::format("no device here has the API of {} of the tests", left));
  return code;
}

Command record_command() {
  const auto state = std::make_shared<RecordOptions>();
  std::vector<Option> options{
      {"FILE", "", "The suite's file", store(state->file), Count::required},
      {"--force", "", "Also replace the expected outputs that exist", set(state->force)}};
  std::ranges::move(device_options(state->survey), std::back_inserter(options));
  return {"record", "Write the expected outputs from a device that you trust", options,
          [state] { return record(*state); }};
}

Command publish_command() {
  const auto file = std::make_shared<std::string>();
  const auto client = std::make_shared<std::optional<RegistryClient>>();
  return {"publish",
          "Register the tests' names and digests with a registry. No source or data is sent",
          {{"FILE", "", "The suite's file", store(*file), Count::required},
           registry_option("--to", "The registry. A submit token is read from GPUCENSUS_TOKEN", *client,
                           Count::required)},
          [=] {
            const RegistryClient& registry = **client;
            try {
              const Receipt receipt = registry.publish(check_suite(*file).listing);
              if (receipt.is_repeat) print_error("the registry already has this version of the suite");
              print(receipt.url + '\n');
              return 0;
            } catch (const RegistryError& error) {
              print_error(fmt::format("cannot publish to {}: {}", registry.url().text(), error.what()));
              return 1;
            }
          }};
}

}  // namespace

Command suite_command() {
  return {.name = "suite",
          .summary = "Record or publish a suite of your own kernels; `run --suite` runs one",
          .subcommands = {record_command(), publish_command()}};
}

}  // namespace gpucensus
