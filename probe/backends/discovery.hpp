// The drivers that this machine may have. Finding them loads none. docs/drivers.md gives the search.
#pragma once

#include "probe/backends/driver.hpp"
#include "probe/host/root.hpp"

namespace gpucensus {

// Where several turn out to be the same driver, the earlier one is meant to be kept.
std::vector<Driver> find_drivers(const Root& root = {});

// The GPU device nodes of that API which exist, but which this user may not open.
std::vector<std::string> forbidden_nodes(Api api, const Root& root = {});

}  // namespace gpucensus
