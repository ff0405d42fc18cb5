// Reads a device's promises from its profile, version and extensions.
#include "probe/backends/promises.hpp"

#include <algorithm>

#include "schema/summary.hpp"

namespace gpucensus {
namespace {

bool has_float_capability(const Device& device, std::string_view capability) {
  const auto found = device.properties.find("CL_DEVICE_SINGLE_FP_CONFIG");
  const auto* names =
      found == device.properties.end() ? nullptr : std::get_if<std::vector<std::string>>(&found->second);
  return names != nullptr && std::ranges::count(*names, capability) != 0;
}

bool has_atomics(const Device& device, const std::string& kind) {
  return device.version >= "2" || (has_extension(device, "cl_khr_global_int32_" + kind + "_atomics") &&
                                   has_extension(device, "cl_khr_local_int32_" + kind + "_atomics"));
}

}  // namespace

Promises promises_of(const Device& device) {
  if (device.api == Api::cuda) return {.subgroups = true, .subgroup_shuffle = "sub_group_shuffle"};

  Promises promises;
  // A device that does not name its profile is held to the weaker one.
  if (text_property(device.properties, "CL_DEVICE_PROFILE") != "FULL_PROFILE") {
    promises.embedded_profile = true;
    promises.rounds_to_nearest = has_float_capability(device, "CL_FP_ROUND_TO_NEAREST");
    promises.infinities = has_float_capability(device, "CL_FP_INF_NAN");
    promises.base_atomics = has_atomics(device, "base");
    promises.extended_atomics = has_atomics(device, "extended");
  }

  // From OpenCL 3.0 on, a device may have subgroups without the extension.
  const bool counts_subgroups = number_property(device.properties, "CL_DEVICE_MAX_NUM_SUB_GROUPS") > 0U;
  const bool has_intels = has_extension(device, "cl_intel_subgroups");
  promises.subgroups = has_intels || (device.version >= "2" && has_extension(device, "cl_khr_subgroups")) ||
                       (device.version >= "3" && counts_subgroups);
  if (has_intels) promises.subgroup_shuffle = "intel_sub_group_shuffle";
  if (has_extension(device, "cl_khr_subgroup_shuffle")) promises.subgroup_shuffle = "sub_group_shuffle";
  return promises;
}

}  // namespace gpucensus
