// The supervisor's handle on one driver, which is loaded only in a worker process.
#pragma once

#include <functional>
#include <memory>

#include "probe/backends/driver.hpp"
#include "probe/measure/workbench.hpp"
#include "probe/supervisor/process.hpp"

namespace gpucensus {

// Answers a request, in the worker. It may throw a Failure.
using Service = std::function<std::string(Workbench&, std::string_view request)>;

class DriverWorker {
 public:
  // Starts loading the driver at once, so that several load side by side.
  DriverWorker(Driver driver, const Settings& settings, Service service);

  const Driver& driver() const { return driver_; }

  // Call once, first. Throws DriverUnavailable.
  std::vector<Device> list_devices(Seconds timeout);

  // Throws a Failure. After one that may have harmed the driver's state, a fresh worker takes the next
  // request.
  std::string ask(std::size_t device, std::string_view request, Seconds timeout);

  // Frees the worker's memory until the next request.
  void rest() { process_.reset(); }

 private:
  void start();

  Driver driver_;
  Settings settings_;
  Service service_;
  std::unique_ptr<Process> process_;
  std::size_t device_count_ = 0;
};

}  // namespace gpucensus
