// Chooses a device for each API, and asks it for one test after another.
#include "probe/suite/replay.hpp"

#include "probe/host/host.hpp"
#include "probe/supervisor/device_run.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/test_request.hpp"

namespace gpucensus {

void replay_suite(const Suite& suite, const ReplayOptions& options, const OnOutcome& on_outcome) {
  const InterruptWatch watch;
  const Host host = detect_host();
  Inventory inventory = take_inventory(options.devices, options.timeout, {.suite = &suite});
  std::map<Api, FoundDevice*> chosen;
  for (FoundDevice& found : inventory.devices) {
    if (std::ranges::count(suite.tests, found.device.api, api_of) == 0) continue;
    FoundDevice*& best = chosen[found.device.api];
    if (best == nullptr ||
        (found.device.name == options.device_name && best->device.name != options.device_name))
      best = &found;
  }
  if (chosen.empty())
    throw std::runtime_error("no device here can run the suite's tests; see `gpucensus doctor`");
  for (const auto& [api, found] : chosen) {
    request_late_properties(*found);
    add_late_properties(*found, options.timeout);
  }
  for (std::size_t index = 0; index < suite.tests.size(); ++index) {
    const auto device = chosen.find(api_of(suite.tests[index]));
    if (device == chosen.end()) continue;
    if (interrupted()) throw Interrupted();
    const RunTest request{.index = index, .mode = options.mode, .wants_outputs = true};
    on_outcome(device->second->device, suite.tests[index],
               request_test(*device->second, host, suite, request, options.timeout));
  }
}

}  // namespace gpucensus
