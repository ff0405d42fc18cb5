// Starts a worker for each driver and gathers what they find.
#include "probe/supervisor/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "probe/backends/discovery.hpp"
#include "schema/report_json.hpp"
#include "schema/summary.hpp"

namespace gpucensus {
namespace {

// Identical cards are listed by one driver, so two drivers with the same list are one driver found twice.
bool same_devices(const DriverListing& one, const DriverListing& other) {
  const auto identity = [](const Device& device) {
    return std::tuple(device.api, device.name, device.driver,
                      text_property(device.properties, "CL_PLATFORM_NAME"),
                      text_property(device.properties, "CL_DEVICE_VERSION"));
  };
  return std::ranges::equal(one.devices, other.devices, {}, identity, identity);
}

int severity(const Attempt& attempt) {
  if (attempt.status == RuntimeStatus::absent) return attempt.detail == kNotInstalled ? 0 : 1;
  return attempt.status == RuntimeStatus::unusable ? 2 : 3;
}

// A working runtime still names the drivers that are in trouble.
Runtime sum_up(Api api, const std::vector<TriedDriver>& drivers) {
  std::vector<Attempt> troubles;
  bool works = false;
  for (const TriedDriver& tried : drivers) {
    if (tried.driver.api != api) continue;
    works = works || !tried.listing.devices.empty();
    if (const std::optional<Attempt> trouble = tried.trouble()) troubles.push_back(*trouble);
  }
  const std::vector<std::string> nodes = forbidden_nodes(api);
  std::vector<std::string> details;
  for (Attempt& trouble : troubles) {
    if (severity(trouble) == 1 && !nodes.empty()) {
      trouble.status = RuntimeStatus::unusable;
      trouble.detail += fmt::format(", and this user may not open {}", fmt::join(nodes, " or "));
    }
    if (works && trouble.status == RuntimeStatus::absent) continue;
    const std::string name = file_name(trouble.place.name);
    details.push_back(trouble.detail.starts_with(trouble.place.name + ':') ? trouble.detail
                                                                           : name + ": " + trouble.detail);
  }
  if (!works && troubles.empty()) return {api, RuntimeStatus::absent, "no driver is installed"};
  return {api, works ? RuntimeStatus::ok : std::ranges::max(troubles, {}, severity).status,
          fmt::format("{}", fmt::join(details, "; "))};
}

}  // namespace

std::optional<Attempt> TriedDriver::trouble() const {
  if (!listing.devices.empty()) return std::nullopt;
  Attempt worst = std::ranges::max(listing.attempts, {}, severity);
  if (driver.hides_registered && worst.status == RuntimeStatus::absent) return std::nullopt;
  if (driver.origin == Origin::guessed && severity(worst) == 0) return std::nullopt;
  if (driver.origin == Origin::chosen && severity(worst) == 0) worst.status = RuntimeStatus::unusable;
  return worst;
}

Inventory take_inventory(const DeviceChoice& choice, Seconds timeout, const Settings& settings,
                         const Service& service, const DelayNotice& on_delay) {
  std::vector<std::shared_ptr<DriverWorker>> workers;
  for (const Driver& driver : find_drivers()) {
    if (choice.api.value_or(driver.api) == driver.api) {
      workers.push_back(std::make_shared<DriverWorker>(driver, settings, service));
    }
  }

  Inventory inventory;
  for (const auto& worker : workers) {
    TriedDriver tried{worker->driver(), worker->list_devices(timeout, on_delay)};
    const auto twin = std::ranges::find_if(inventory.drivers, [&](const TriedDriver& other) {
      return same_devices(tried.listing, other.listing);
    });
    const std::vector<Device>& devices = tried.listing.devices;
    if (!devices.empty() && twin != inventory.drivers.end()) {
      tried.same_as = twin->listing.attempts.back().place.name;
    } else {
      for (std::size_t i = 0; i < devices.size() && inventory.devices.size() < kMaxDevices; ++i) {
        inventory.devices.push_back({devices[i], worker, i});
      }
    }
    inventory.drivers.push_back(std::move(tried));
  }
  for (const Api api : {Api::opencl, Api::cuda}) {
    inventory.runtimes.push_back(choice.api.value_or(api) == api ? sum_up(api, inventory.drivers)
                                                                 : Runtime{api});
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
