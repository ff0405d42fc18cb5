// Every runtime and device of this machine, each device with the worker that reaches it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "probe/supervisor/driver_worker.hpp"

namespace gpucensus {

struct DeviceChoice {
  std::optional<Api> api;
  std::optional<std::size_t> number;  // among the devices of the chosen APIs, from 0
};

struct FoundDevice {
  Device device;
  std::shared_ptr<DriverWorker> worker;
  std::size_t index;  // within its driver

  std::string ask(std::string_view request, Seconds timeout) const {
    return worker->ask(index, request, timeout);
  }
};

struct TriedDriver {
  Driver driver;
  DriverListing listing;
  std::string same_as;  // the library under which its devices were found already

  // The attempt that says most about why there is no device. Nothing for a guess that is simply not there.
  std::optional<Attempt> trouble() const;
};

struct Inventory {
  std::vector<TriedDriver> drivers;
  std::vector<Runtime> runtimes;  // one for each API
  std::vector<FoundDevice> devices;
};

// Throws std::invalid_argument if the choice names a device that is not there.
Inventory take_inventory(const DeviceChoice& choice, Seconds timeout, const Settings& settings,
                         const Service& service, const DelayNotice& on_delay = {});

}  // namespace gpucensus
