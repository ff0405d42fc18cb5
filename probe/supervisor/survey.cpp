// Walks the devices and workloads, and turns whatever happens to a worker into a result.
#include "probe/supervisor/survey.hpp"

#include "probe/host/host.hpp"
#include "probe/measure/measure.hpp"
#include "probe/workloads/plans.hpp"
#include "schema/new_report.hpp"
#include "schema/report_json.hpp"

namespace gpucensus {
namespace {

// Any other request is a workload's name.
constexpr std::string_view kLateProperties = "late properties";

std::string answer(Workbench& bench, std::string_view request) {
  if (request == kLateProperties) return write_json(Device{.properties = bench.session().late_properties()});
  const WorkloadInfo& workload = *find_workload(request);
  return write_json(measure(bench, workload, plan_for(workload, bench)));
}

void add_late_properties(FoundDevice& found, Seconds timeout) {
  if (found.device.api != Api::opencl) return;
  try {
    found.device.properties.merge(read_json<Device>(found.ask(kLateProperties, timeout)).properties);
  } catch (const Failure&) {
    found.device.properties["CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"] = {};
  }
}

Result run_workload(const FoundDevice& found, const WorkloadInfo& workload, Seconds timeout) {
  try {
    return read_json<Result>(found.ask(workload.name, timeout));
  } catch (const Failure& failure) {
    return result_for(workload, failure.status(), failure.what());
  }
}

}  // namespace

Report survey(const SurveyOptions& options, const Progress& progress) {
  Report report = new_report();
  Inventory inventory =
      take_inventory(options.devices, options.timeout, {.image_size = options.image_size}, answer);
  report.host = detect_host();
  report.runtimes = inventory.runtimes;
  for (FoundDevice& found : inventory.devices) {
    add_late_properties(found, options.timeout);
    for (const WorkloadInfo* workload : options.workloads) {
      if (progress) progress(found.device, *workload, options.workloads.size());
      found.device.results.push_back(run_workload(found, *workload, options.timeout));
    }
    report.devices.push_back(std::move(found.device));
    found.worker.reset();  // a driver's last device ends its worker
  }
  return report;
}

}  // namespace gpucensus
