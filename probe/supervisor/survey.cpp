// Walks the devices and puts the report together.
#include "probe/supervisor/survey.hpp"

#include "probe/host/host.hpp"
#include "probe/supervisor/compile_ahead.hpp"
#include "probe/supervisor/device_run.hpp"
#include "probe/supervisor/interrupt.hpp"
#include "probe/supervisor/scrub.hpp"
#include "schema/new_report.hpp"

namespace gpucensus {
namespace {

// Nothing is timed, so the drivers work side by side, each on one device at a time.
void complete_properties(std::vector<FoundDevice>& devices, Seconds timeout) {
  const auto is_first_of_driver = [&](std::size_t i) {
    return i == 0 || devices[i].worker != devices[i - 1].worker;
  };
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (is_first_of_driver(i)) request_late_properties(devices[i]);
  }
  for (FoundDevice& found : devices) {
    if (backend_info(found.device.api).late_property == nullptr) found.worker->stop_worker();
  }
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (!is_first_of_driver(i)) request_late_properties(devices[i]);
    add_late_properties(devices[i], timeout);
  }
}

void run_devices(std::vector<FoundDevice>& devices, const Host& host, const SurveyOptions& options,
                 const Progress& progress) {
  for (FoundDevice& found : devices) {
    for (const FoundDevice& other : devices) {
      // Idle workers hold memory. Stop those that are finished, and on a small device all the others too.
      if (other.worker != found.worker && (&other < &found || is_small(found.device)))
        other.worker->stop_worker();
    }
    run_workloads(found, static_cast<std::size_t>(&found - devices.data()), host, options, progress);
  }
}

}  // namespace

Report survey(const SurveyOptions& options, const Progress& progress) {
  const InterruptWatch watch;
  Report report = new_report();
  report.host = detect_host();
  const auto on_delay = [&](Api api, const std::string& library) {
    if (progress) progress({.api = api, .name = library}, "waiting", 0);
  };
  const WorkerInputs inputs{.settings = {.image_size = options.image_size,
                                         .tuned_build_budget = tuned_build_budget(options.timeout)},
                            .suite = options.suite.checked ? &options.suite.checked->suite : nullptr};
  Inventory inventory = take_inventory(options.devices, options.timeout, inputs, on_delay);
  report.runtimes = inventory.runtimes;
  try {
    options.workloads.empty() && options.suite.tests.empty()
        ? complete_properties(inventory.devices, options.timeout)
        : run_devices(inventory.devices, report.host, options, progress);
  } catch (const Interrupted& stop) {
    for (FoundDevice& found : inventory.devices)
      fail_remaining(found.device, {Status::skipped, stop.what()}, options);
  }
  for (FoundDevice& found : inventory.devices) report.devices.push_back(std::move(found.device));
  scrub(report);
  return report;
}

}  // namespace gpucensus
