// The drivers that this machine may have. Finding them loads none. docs/drivers.md gives the search.
#pragma once

#include <array>

#include "probe/backends/driver.hpp"
#include "probe/host/root.hpp"

namespace gpucensus {

// If several turn out to be the same driver, the caller should keep the first.
std::vector<Driver> find_drivers(const Root& root = {});

// The GPU device nodes of that API which exist, but which this user may not open.
std::vector<std::string> forbidden_nodes(Api api, const Root& root = {});

// The rest is for the back ends' searches.
struct KnownLibrary {
  std::array<const char*, 3> names;
  std::array<const char*, 3> folders;  // beyond the library path
};

// A driver with a place for each name, and for each folder that holds a file of that name.
Driver guess_driver(Api api, const KnownLibrary& library, const Root& root);

// A driver for each library in a variable's colon-separated list.
std::vector<Driver> drivers_named_in(const char* variable, Api api, Origin origin);

}  // namespace gpucensus
