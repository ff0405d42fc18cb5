// `run`: surveys this machine.
#include <memory>

#include "probe/cli/delivery.hpp"
#include "probe/cli/survey_options.hpp"
#include "probe/cli/terminal.hpp"
#include "probe/cli/test_findings.hpp"

namespace gpucensus {
namespace {

void warn_of_missing_curves(const Report& report) {
  for (const Device& device : report.devices) {
    if (!device.sustained)
      print_error("--sustain gave no curve on " + device.name + ": no rate was measured under load");
  }
}

}  // namespace

Command run_command() {
  struct State {
    SurveyOptions survey;
    std::optional<std::string> keep_folder;
    Delivery delivery;
  };
  const auto state = std::make_shared<State>();
  std::vector<Option> options = survey_options(state->survey);
  options.push_back(keep_option(state->keep_folder));
  add_delivery_options(options, state->delivery);
  return {"run", "Check and time every workload on every device", options, [state] {
            survive_closed_pipe(state->delivery);
            const Report report = survey_here(state->survey, state->keep_folder);
            if (state->survey.sustain) warn_of_missing_curves(report);
            return deliver(report, state->delivery, Listing::results,
                           state->survey.devices.number.value_or(0));
          }};
}

}  // namespace gpucensus
