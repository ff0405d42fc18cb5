// A driver that this machine may have, and how a worker process loads it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "probe/backends/backend.hpp"
#include "probe/backends/shared_library.hpp"
#include "probe/host/root.hpp"

namespace gpucensus {

enum class Origin {
  chosen,      // named by the user
  registered,  // named by an .icd file
  guessed,     // a name or place that vendors use
};

struct Driver {
  Api api = Api::opencl;
  Origin origin = Origin::guessed;
  std::vector<LibraryPlace> places;  // of one library; the first that yields a device is used
  std::string registration;          // the .icd file
  std::optional<bool> app_loadable;
  bool hides_registered =
      false;  // if this is an ICD loader, its drivers are loaded apart and it must list none
};

// All that the probe needs to know about an API. A new back end is a folder, and a row in driver.cpp.
struct BackendInfo {
  const char* library_variable;  // names libraries to use in place of the search
  std::vector<Driver> (*search)(const Root&);
  std::vector<std::string> (*device_nodes)(const Root&);                 // those that its drivers may open
  std::unique_ptr<Backend> (*load)(const Driver&, const LibraryPlace&);  // throws DriverUnavailable
  // Set if sessions have late properties. This one is recorded as a failed query when they cannot be read.
  const char* late_property;
  const char* diagnostic_tool;  // a program that may tell why a driver does not start
};

const BackendInfo& backend_info(Api api);

// Tries the driver's places in turn, and passes each failure to `on_failure`. Returns null if all fail.
std::unique_ptr<Backend> load_driver(const Driver& driver,
                                     const std::function<void(const LoadFailure&)>& on_failure = {});

}  // namespace gpucensus
