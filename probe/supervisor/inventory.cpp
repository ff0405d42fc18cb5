// Starts a worker for each driver and gathers what they find.
#include "probe/supervisor/inventory.hpp"

#include <fmt/core.h>

#include "schema/report_json.hpp"

namespace gpucensus {

Inventory take_inventory(const DeviceChoice& choice, Seconds timeout, const Settings& settings,
                         const Service& service) {
  std::vector<std::shared_ptr<DriverWorker>> workers;
  for (const Driver& driver : find_drivers()) {
    if (choice.api.value_or(driver.api) == driver.api) {
      workers.push_back(std::make_shared<DriverWorker>(driver, settings, service));
    }
  }

  Inventory inventory{{{Api::opencl}, {Api::cuda}}, {}};
  for (const auto& worker : workers) {
    Runtime& runtime = inventory.runtimes[static_cast<std::size_t>(worker->driver().api)];
    try {
      std::size_t index = 0;
      for (Device& device : worker->list_devices(timeout)) {
        if (inventory.devices.size() < kMaxDevices)
          inventory.devices.push_back({std::move(device), worker, index++});
      }
      runtime.status = RuntimeStatus::ok;
    } catch (const DriverUnavailable& missing) {
      runtime.status = missing.status();
      runtime.detail = missing.what();
    }
  }

  if (choice.number) {
    if (*choice.number >= inventory.devices.size()) {
      throw std::invalid_argument(
          fmt::format("there is no device {}: {} found, numbered from 0; `gpucensus info` lists them",
                      *choice.number, inventory.devices.size()));
    }
    inventory.devices = {FoundDevice(inventory.devices[*choice.number])};
  }
  return inventory;
}

}  // namespace gpucensus
