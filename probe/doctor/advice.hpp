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

// For what loading each driver came to.
std::vector<Advice> advise_on_drivers(const Inventory& inventory, const Root& root = {});

// For a GPU that the kernel has and no driver lists, and for device nodes that this user may not open.
std::vector<Advice> advise_on_hardware(const Inventory& inventory, const Root& root = {});

// For a device on which a first kernel did not pass.
Advice advise_on_result(const Device& device, const Result& result);

}  // namespace gpucensus
