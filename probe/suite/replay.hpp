// Runs a suite on one local device, for commands that want the outputs and no report.
#pragma once

#include <functional>

#include "probe/suite/outcome.hpp"
#include "probe/suite/suite.hpp"
#include "probe/supervisor/inventory.hpp"

namespace gpucensus {

struct ReplayOptions {
  DeviceChoice devices;
  std::string device_name;  // among those, the device of this name if there is one, and else the first
  TestMode mode = TestMode::check;
  Seconds timeout = Seconds(kDefaultTimeoutSeconds);
};

using OnOutcome = std::function<void(const Device&, const SuiteTest&, const TestOutcome&)>;

// Runs each test in a worker, on one device of the test's API. A mistake in a test is its outcome. Throws
// std::runtime_error if no device can run any test, and Interrupted.
void replay_suite(const Suite& suite, const ReplayOptions& options, const OnOutcome& on_outcome);

}  // namespace gpucensus
