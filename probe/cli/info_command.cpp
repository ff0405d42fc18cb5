// `info`: every property of every device.
#include <memory>

#include "probe/cli/delivery.hpp"
#include "probe/cli/survey_options.hpp"

namespace gpucensus {

Command info_command() {
  const auto chosen = std::make_shared<SurveyOptions>();
  const auto delivery = std::make_shared<Delivery>();
  std::vector<Option> options = device_options(*chosen);
  add_delivery_options(options, *delivery);
  return {"info", "List every property of every device, and run nothing", options, [=] {
            survive_closed_pipe(*delivery);
            return deliver(survey(*chosen), *delivery, Listing::properties,
                           chosen->devices.number.value_or(0));
          }};
}

}  // namespace gpucensus
