// Tries a driver's places in turn.
#include "probe/backends/driver.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>

#include "probe/backends/cuda/backend.hpp"
#include "probe/backends/opencl/backend.hpp"
#include "probe/backends/opencl/entry.hpp"
#include "probe/host/root.hpp"

namespace gpucensus {
namespace {

// Linux can keep PoCL's threads on one core for seconds, which halves a figure. PoCL pins its nth thread to
// the nth core, so this is asked for only where the process may use every core.
void pin_pocl_threads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == sysconf(_SC_NPROCESSORS_ONLN))
    setenv("POCL_AFFINITY", "1", 0);
}

std::unique_ptr<Backend> load_from(const Driver& driver, const LibraryPlace& place) {
  if (driver.api == Api::cuda) return cuda::load(open_library(place));
  pin_pocl_threads();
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
