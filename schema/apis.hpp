// The compute APIs. All that the shared code knows about one is its row here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "schema/enum_names.hpp"

namespace gpucensus {

enum class Api : std::uint8_t { opencl, cuda };
constexpr auto names_of(Api) { return std::array{"opencl", "cuda"}; }

struct ApiInfo {
  Api api;
  std::string_view title;
  std::string_view version_prefix;    // stands between the title and a device's version
  std::string_view sole_vendor;       // set if only one maker's hardware offers the API
  std::string_view driver_family;     // set if all its drivers are of one family
  std::string_view version_property;  // the property that holds a driver's full version text, if there is one
  // A driver's version below this is the version of the API that it supports, and no release of the driver.
  unsigned first_release;
};

// In the order of the enumerators.
inline constexpr std::array kApis{
    ApiInfo{Api::opencl, "OpenCL", " ", "", "", "CL_DEVICE_VERSION", 0},
    ApiInfo{Api::cuda, "CUDA", " capability ", "NVIDIA", "CUDA", "", 100},
};

constexpr const ApiInfo& api_info(Api api) { return kApis[static_cast<std::size_t>(api)]; }

}  // namespace gpucensus
