// Tries a driver's places in turn.
#include "probe/backends/driver.hpp"

#include "probe/backends/cuda/backend.hpp"
#include "probe/backends/opencl/backend.hpp"
#include "probe/backends/opencl/entry.hpp"
#include "probe/host/root.hpp"

namespace gpucensus {
namespace {

std::unique_ptr<Backend> load_from(const Driver& driver, const LibraryPlace& place) {
  if (driver.api == Api::cuda) return cuda::load(open_library(place));
  const opencl::Entry entry = opencl::enter(driver, place);
  Device blank{.library = file_name(place.name), .app_loadable = driver.app_loadable};
  if (driver.origin != Origin::chosen) blank.registered = entry.registered;
  return opencl::load(entry.lookup, blank);
}

}  // namespace

std::unique_ptr<Backend> load_driver(const Driver& driver,
                                     const std::function<void(const DriverUnavailable&)>& refused) {
  for (const LibraryPlace& place : driver.places) {
    try {
      return load_from(driver, place);
    } catch (const DriverUnavailable& missing) {
      if (refused) refused(missing);
    }
  }
  return nullptr;
}

}  // namespace gpucensus
