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

using DelayNotice = std::function<void(Api, const std::string& library)>;

// What loading a driver came to.
struct DriverListing {
  std::vector<Attempt> attempts;  // one for each place tried, in order
  std::vector<Device> devices;    // of the last attempt
};

class DriverWorker {
 public:
  // Starts loading the driver at once, so that several load side by side.
  DriverWorker(Driver driver, const Settings& settings, Service service);

  const Driver& driver() const { return driver_; }

  // Call once, first. The time counts from the worker's start. Tells `on_delay` if it takes seconds.
  DriverListing list_devices(Seconds timeout, const DelayNotice& on_delay = {});

  // Throws a Failure. After one that may have harmed the driver's state, a fresh worker takes the next
  // request.
  std::string ask(std::size_t device, std::string_view request, Seconds timeout) {
    post(device, request);
    return await(timeout);
  }

  // The two halves of `ask`, so that several workers can be busy at once.
  void post(std::size_t device, std::string_view request);
  std::string await(Seconds timeout);

  // Frees the worker's memory until the next request.
  void rest() { process_.reset(); }

 private:
  void start();
  void confirm_devices(Seconds timeout);

  Driver driver_;
  Settings settings_;
  Service service_;
  std::unique_ptr<Process> process_;
  Instant since_;  // the worker's start, or the request
  bool listed_ = false;
  std::vector<std::string> device_names_;
  std::string unsent_;
  std::string gone_;  // why the driver is beyond use
};

}  // namespace gpucensus
