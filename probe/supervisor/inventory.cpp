// Starts a worker for each driver and gathers what they find.
#include "probe/supervisor/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "probe/backends/discovery.hpp"
#include "schema/report_json.hpp"
#include "schema/summary.hpp"

namespace gpucensus {
namespace {

// Two libraries with the same list of devices are one driver found twice. Identical cards share one list.
bool same_devices(const DriverListing& one, const DriverListing& other) {
  const auto identity = [](const Device& device) {
    return std::tuple(device.api, device.name, device.driver,
                      text_property(device.properties, "CL_PLATFORM_NAME"),
                      text_property(device.properties, api_info(device.api).version_property));
  };
  return std::ranges::equal(one.devices, other.devices, {}, identity, identity);
}

// How much a failure says about why a driver has no device. A library that loads and exports none of the API
// settles the matter, even if the linker refused it in another place.
int significance(const Attempt& attempt) {
  const LoadFailure& failure = attempt.failure;
  if (failure.cause == LoadCause::not_installed) return 0;
  if (failure.status() == RuntimeStatus::failed) return 4;
  if (failure.cause == LoadCause::no_api) return 3;
  return failure.status() == RuntimeStatus::unusable ? 2 : 1;
}

// The detail of a working runtime still names the drivers that are in trouble.
Runtime sum_up(Api api, const std::vector<TriedDriver>& drivers) {
  const bool works = std::ranges::any_of(drivers, [&](const TriedDriver& tried) {
    return tried.driver.api == api && !tried.listing.devices.empty();
  });
  const std::vector<std::string> nodes = forbidden_nodes(api);
  RuntimeStatus worst = RuntimeStatus::absent;
  std::vector<std::string> details;
  for (const TriedDriver& tried : drivers) {
    const std::optional<Attempt> trouble = tried.trouble();
    if (tried.driver.api != api || !trouble) continue;
    RuntimeStatus status = trouble->failure.status();
    std::string detail = trouble->failure.detail;
    const LoadCause cause = trouble->failure.cause;
    if ((cause == LoadCause::no_device || cause == LoadCause::obstructed) && !nodes.empty()) {
      status = RuntimeStatus::unusable;
      detail += fmt::format(", and this user may not open {}", fmt::join(nodes, " or "));
    }
    if (tried.driver.origin == Origin::chosen && cause == LoadCause::not_installed) {
      status = RuntimeStatus::unusable;
    }
    if (works && status == RuntimeStatus::absent) continue;
    worst = std::max(worst, status);
    const std::string& library = trouble->place.name;
    details.push_back(detail.starts_with(library + ':') ? detail : file_name(library) + ": " + detail);
  }
  if (!works && details.empty()) return {api, RuntimeStatus::absent, "no driver is installed"};
  return {api, works ? RuntimeStatus::ok : worst, fmt::format("{}", fmt::join(details, "; "))};
}

// The devices that a report has no room for are left out, and their runtimes say so.
void drop_excess_devices(Inventory& inventory) {
  if (inventory.devices.size() <= kMaxDevices) return;
  const auto excess = inventory.devices.begin() + kMaxDevices;
  for (Runtime& runtime : inventory.runtimes) {
    const auto count = std::count_if(excess, inventory.devices.end(), [&](const FoundDevice& found) {
      return found.device.api == runtime.api;
    });
    if (count == 0) continue;
    runtime.detail += fmt::format("{}{} more left out, since a report holds {} devices",
                                  runtime.detail.empty() ? "" : "; ", count, kMaxDevices);
  }
  inventory.devices.erase(excess, inventory.devices.end());
}

}  // namespace

std::optional<Attempt> TriedDriver::trouble() const {
  if (!listing.devices.empty()) return std::nullopt;
  Attempt worst = std::ranges::max(listing.failures, {}, significance);
  if (driver.hides_registered && worst.failure.status() == RuntimeStatus::absent) return std::nullopt;
  if (driver.origin == Origin::guessed && worst.failure.cause == LoadCause::not_installed)
    return std::nullopt;
  return worst;
}

Inventory take_inventory(const DeviceChoice& choice, Seconds timeout, const WorkerInputs& inputs,
                         const DelayNotice& on_delay) {
  std::vector<std::shared_ptr<DriverWorker>> workers;
  for (const Driver& driver : find_drivers()) {
    if (choice.api.value_or(driver.api) == driver.api) {
      workers.push_back(std::make_shared<DriverWorker>(driver, inputs));
    }
  }

  Inventory inventory;
  for (const auto& worker : workers) {
    TriedDriver tried{worker->driver(), worker->list_devices(timeout, on_delay), worker};
    const auto twin = std::ranges::find_if(inventory.drivers, [&](const TriedDriver& other) {
      return same_devices(tried.listing, other.listing);
    });
    const std::vector<Device>& devices = tried.listing.devices;
    if (!devices.empty() && twin != inventory.drivers.end()) {
      tried.same_as = twin->listing.place.name;
    } else {
      for (std::size_t i = 0; i < devices.size(); ++i) inventory.devices.push_back({devices[i], worker, i});
    }
    inventory.drivers.push_back(std::move(tried));
  }
  for (const ApiInfo& info : kApis) {
    const bool is_probed = choice.api.value_or(info.api) == info.api;
    inventory.runtimes.push_back(is_probed ? sum_up(info.api, inventory.drivers) : Runtime{info.api});
  }

  if (choice.number) {
    if (*choice.number >= inventory.devices.size()) {
      throw std::invalid_argument(
          fmt::format("there is no device {}: {} found, numbered from 0; `gpucensus info` lists them",
                      *choice.number, inventory.devices.size()));
    }
    inventory.devices = {FoundDevice(inventory.devices[*choice.number])};
  }
  drop_excess_devices(inventory);
  return inventory;
}

}  // namespace gpucensus
