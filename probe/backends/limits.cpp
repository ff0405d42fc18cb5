// Turns OpenCL and CUDA properties into limits, and looks up the arithmetic lanes of known designs.
#include "probe/backends/limits.hpp"

#include <algorithm>

#include "schema/summary.hpp"

namespace gpucensus {
namespace {

// Multiply-adds per clock in one compute unit; 0 where unknown.
struct Lanes {
  int fp32 = 0;
  int fp16 = 0;
  int fp64 = 0;
};

Lanes nvidia_lanes(int arch) {
  switch (arch) {
    case 530:
    case 620:
      return {128, 256, 4};
    case 600:
    case 700:
      return {64, 128, 32};
    case 750:
      return {64, 128, 2};
    case 800:
      return {64, 256, 32};
    case 900:
      return {128, 256, 64};
    default:
      break;
  }
  if (arch < 300) return {};
  return {arch < 500 ? 192 : arch / 100 == 7 ? 64 : 128};
}

Lanes mali_lanes(std::string_view name) {
  constexpr std::pair<std::string_view, int> kCores[] = {
      {"Mali-G76", 24},  {"Mali-G57", 32},  {"Mali-G68", 32},   {"Mali-G77", 32},   {"Mali-G78", 32},
      {"Mali-G610", 64}, {"Mali-G710", 64}, {"Mali-G615", 128}, {"Mali-G715", 128}, {"Mali-G720", 128}};
  for (const auto& [core, lanes] : kCores) {
    if (name.substr(0, name.find(' ')) == core) return {lanes, 2 * lanes};
  }
  return {};
}

void read_opencl(const Device& device, Limits& limits) {
  const auto number = [&](std::string_view name) {
    return number_property(device.properties, name).value_or(0);
  };
  limits.emulates_gpu = limits.is_cpu && number("CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR") == 1;
  limits.shares_host_memory = limits.is_cpu || number("CL_DEVICE_HOST_UNIFIED_MEMORY") != 0;
  const auto items =
      static_cast<std::size_t>(std::max<std::uint64_t>(number("CL_DEVICE_MAX_WORK_GROUP_SIZE"), 1));
  limits.group = {items, items};
  if (const auto found = device.properties.find("CL_DEVICE_MAX_WORK_ITEM_SIZES");
      found != device.properties.end()) {
    const auto* sides = std::get_if<std::vector<std::uint64_t>>(&found->second);
    if (sides != nullptr && sides->size() >= 2) {
      limits.group = {static_cast<std::size_t>(std::clamp<std::uint64_t>((*sides)[0], 1, items)),
                      static_cast<std::size_t>(std::clamp<std::uint64_t>((*sides)[1], 1, items))};
    }
  }
  limits.allocation_bytes = number("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  limits.cache_bytes = number("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE");
  limits.local_bytes = number("CL_DEVICE_LOCAL_MEM_SIZE");
  if (number("CL_DEVICE_IMAGE_SUPPORT") != 0) {
    limits.texture = Extent{static_cast<std::size_t>(number("CL_DEVICE_IMAGE2D_MAX_WIDTH")),
                            static_cast<std::size_t>(number("CL_DEVICE_IMAGE2D_MAX_HEIGHT"))};
  }
  limits.advertises_fp16 = has_extension(device, "cl_khr_fp16");
  limits.advertises_fp64 = has_extension(device, "cl_khr_fp64");
  limits.advertises_dot = has_extension(device, "cl_khr_integer_dot_product") ||
                          has_extension(device, "cl_qcom_dot_product8") ||
                          has_extension(device, "cl_arm_integer_dot_product_int8");
  // PoCL can drive an NVIDIA card too, with a compiler of its own.
  if (text_property(device.properties, "CL_PLATFORM_NAME") == "NVIDIA CUDA") {
    limits.nvidia_arch = static_cast<int>(100 * number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV") +
                                          10 * number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV"));
  }
}

void read_cuda(const Device& device, Limits& limits) {
  const auto number = [&](const std::string& name) {
    return static_cast<std::size_t>(
        number_property(device.properties, "CU_DEVICE_ATTRIBUTE_" + name).value_or(0));
  };
  limits.shares_host_memory = number("INTEGRATED") != 0;
  limits.group = {number("MAX_BLOCK_DIM_X"), number("MAX_BLOCK_DIM_Y")};
  limits.cache_bytes = number("L2_CACHE_SIZE");
  limits.local_bytes = number("MAX_SHARED_MEMORY_PER_BLOCK");
  limits.texture = Extent{number("MAXIMUM_TEXTURE2D_WIDTH"), number("MAXIMUM_TEXTURE2D_HEIGHT")};
  limits.nvidia_arch =
      static_cast<int>(100 * number("COMPUTE_CAPABILITY_MAJOR") + 10 * number("COMPUTE_CAPABILITY_MINOR"));
  limits.advertises_fp16 = limits.nvidia_arch >= 530;
  limits.advertises_fp64 = true;
  // A Jetson's memory clock and bus width do not give its bandwidth.
  const double bits_per_second = 2e3 * static_cast<double>(number("MEMORY_CLOCK_RATE")) *
                                 static_cast<double>(number("GLOBAL_MEMORY_BUS_WIDTH"));
  if (!limits.shares_host_memory && bits_per_second > 0) limits.memory_bytes_per_second = bits_per_second / 8;
}

}  // namespace

Limits limits_of(const Device& device) {
  constexpr std::uint64_t kAssumedMemoryBytes = 256 << 20;
  Limits limits;
  limits.api = device.api;
  limits.promises = promises_of(device);
  limits.is_cpu = device.type == DeviceType::cpu;
  limits.compute_units = device.compute_units.value_or(1);
  limits.memory_bytes = device.memory_bytes.value_or(kAssumedMemoryBytes);
  if (device.api == Api::opencl) {
    read_opencl(device, limits);
  } else {
    read_cuda(device, limits);
  }
  if (limits.allocation_bytes == 0) limits.allocation_bytes = limits.memory_bytes / 4;

  const Lanes lanes = limits.nvidia_arch != 0 ? nvidia_lanes(limits.nvidia_arch) : mali_lanes(device.name);
  const auto ceiling = [&](int count) -> std::optional<double> {
    if (count == 0 || !device.compute_units || !device.clock_mhz) return std::nullopt;
    return 2e6 * count * *device.compute_units * *device.clock_mhz;
  };
  limits.fp32_flops = ceiling(lanes.fp32);
  limits.fp16_flops = ceiling(lanes.fp16);
  limits.fp64_flops = ceiling(lanes.fp64);
  return limits;
}

}  // namespace gpucensus
