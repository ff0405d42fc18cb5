// `run`: surveys this machine.
#include <memory>

#include "probe/cli/delivery.hpp"
#include "probe/cli/progress.hpp"
#include "probe/cli/survey_options.hpp"

namespace gpucensus {

Command run_command() {
  struct State {
    SurveyOptions survey;
    Delivery delivery;
  };
  const auto state = std::make_shared<State>();
  std::vector<Option> options = survey_options(state->survey);
  add_delivery_options(options, state->delivery);
  return {"run", "Check and time every workload on every device", options, [state] {
            const Report report = [&] {
              const ProgressLine progress;
              return survey(state->survey, std::cref(progress));
            }();
            return deliver(report, state->delivery, Listing::results,
                           state->survey.devices.number.value_or(0));
          }};
}

}  // namespace gpucensus
