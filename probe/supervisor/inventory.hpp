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

  template <class OneTask>
  auto ask(const OneTask& task, Seconds timeout) const {
    return worker->ask(index, task, timeout);
  }
};

struct TriedDriver {
  Driver driver;
  DriverListing listing;
  std::shared_ptr<DriverWorker> worker;
  std::string same_as;  // the library under which its devices were found already

  // The attempt that says most about why there is no device. A guessed library that is not installed has
  // none.
  std::optional<Attempt> trouble() const;
};

struct Inventory {
  std::vector<TriedDriver> drivers;
  std::vector<Runtime> runtimes;  // one for each API
  std::vector<FoundDevice> devices;
};

// Throws std::invalid_argument if the choice names a device that is not there.
Inventory take_inventory(const DeviceChoice& choice, Seconds timeout, const WorkerInputs& inputs,
                         const DelayNotice& on_delay = {});

}  // namespace gpucensus
