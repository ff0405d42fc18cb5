// What to do about a driver that is missing, hidden or broken.
#pragma once

#include <string>
#include <vector>

#include "probe/host/root.hpp"
#include "probe/supervisor/inventory.hpp"

namespace gpucensus {

struct Advice {
  std::string problem;
  std::string command;  // for a POSIX shell, with Debian's and Ubuntu's package names; empty if none helps
  bool operator==(const Advice&) const = default;
};

// These may return repeats, and empty advice where there is nothing to do.

// For the cache folder, the PATH and the process's limits, also where the probe works around them.
std::vector<Advice> advise_on_setup(const Root& root = {});

// For the outcome of loading each driver.
std::vector<Advice> advise_on_drivers(const Inventory& inventory, const Root& root = {});

// For a GPU that the kernel has and no driver lists, and for device nodes that this user may not open.
std::vector<Advice> advise_on_hardware(const Inventory& inventory, const Root& root = {});

// For a device that did not pass this workload.
inline constexpr const char* kTrialWorkload = "launch";
Advice advise_on_trial(const Device& device, const Failure& failure);

// For something that this machine lacks.
Advice advise_on_obstacle(Obstacle obstacle);

// The value of RUSTICL_ENABLE that suits this machine.
std::string rusticl_driver(const Root& root);

}  // namespace gpucensus
