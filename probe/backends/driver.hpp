// A driver that this machine may have, and how a worker process loads it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "probe/backends/backend.hpp"
#include "probe/backends/shared_library.hpp"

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
  bool hides_registered = false;  // if it is an ICD loader, it is to list none of its drivers
};

// What came of trying one place.
struct Attempt {
  LibraryPlace place;
  RuntimeStatus status = RuntimeStatus::absent;
  std::string detail;
};

// Tells of each place that yields no device, and gives null if none does.
std::unique_ptr<Backend> load_driver(const Driver& driver,
                                     const std::function<void(const DriverUnavailable&)>& refused = {});

}  // namespace gpucensus
