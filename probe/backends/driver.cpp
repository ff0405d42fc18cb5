// Holds the table of back ends, and tries a driver's places in turn.
#include "probe/backends/driver.hpp"

#include <cstdlib>

#include "probe/backends/cuda/backend.hpp"
#include "probe/backends/opencl/backend.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

// In the order of kApis.
constexpr BackendInfo kBackends[] = {
    {"GPUCENSUS_OPENCL_LIBRARY", opencl::search, opencl::device_nodes, opencl::load,
     "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "clinfo"},
    {"GPUCENSUS_CUDA_LIBRARY", cuda::search, cuda::device_nodes, cuda::load, nullptr, "nvidia-smi"}};
static_assert(std::size(kBackends) == kApis.size());

// Some drivers list no device because of a variable, which does not show that the machine has none.
LoadFailure with_variable_blamed(LoadFailure failure, const LibraryPlace& place) {
  const std::string names = file_name(place.name) + ' ' + failure.subject;
  if (failure.cause != LoadCause::no_device) return failure;
  if (contains_ignoring_case(names, "rusticl") && environment("RUSTICL_ENABLE").empty()) {
    return {LoadCause::not_enabled, failure.detail + ", and RUSTICL_ENABLE is not set", "RUSTICL_ENABLE"};
  }
  constexpr std::pair<const char*, const char*> kHidingVariables[] = {
      {"cuda", "CUDA_VISIBLE_DEVICES"}, {"nvidia", "CUDA_VISIBLE_DEVICES"}, {"pocl", "POCL_DEVICES"}};
  for (const auto& [driver, variable] : kHidingVariables) {
    if (contains_ignoring_case(names, driver) && std::getenv(variable) != nullptr) {
      return {LoadCause::devices_hidden, failure.detail + ", and " + variable + " is set", variable};
    }
  }
  return failure;
}

}  // namespace

const BackendInfo& backend_info(Api api) { return kBackends[static_cast<std::size_t>(api)]; }

std::unique_ptr<Backend> load_driver(const Driver& driver,
                                     const std::function<void(const LoadFailure&)>& on_failure) {
  for (const LibraryPlace& place : driver.places) {
    try {
      return backend_info(driver.api).load(driver, place);
    } catch (const DriverUnavailable& unavailable) {
      if (on_failure) on_failure(with_variable_blamed(unavailable.failure(), place));
    }
  }
  return nullptr;
}

}  // namespace gpucensus
