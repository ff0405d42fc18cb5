// Derives a device's summary fields from its OpenCL or CUDA properties.
#include "schema/summary.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace gpucensus {
namespace {

// Drivers that do not know report a clock of 0, 1 or 5 MHz, or 9999 compute units.
constexpr std::uint64_t kLowestRealClockMhz = 10;
constexpr std::uint64_t kHighestRealClockMhz = 100'000;
constexpr std::uint64_t kMostRealUnits = 9998;

std::optional<std::uint32_t> within(std::optional<std::uint64_t> value, std::uint64_t low,
                                    std::uint64_t high) {
  if (!value || *value < low || *value > high) return std::nullopt;
  return static_cast<std::uint32_t>(*value);
}

void take_text(std::string& field, std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string_view::npos) field = text.substr(first, text.find_last_not_of(' ') - first + 1);
}

void summarise_opencl(Device& device) {
  const Properties& properties = device.properties;
  take_text(device.name, text_property(properties, "CL_DEVICE_NAME"));
  take_text(device.vendor, text_property(properties, "CL_DEVICE_VENDOR"));
  take_text(device.driver, text_property(properties, "CL_DRIVER_VERSION"));
  if (std::string_view version = text_property(properties, "CL_DEVICE_VERSION");
      version.starts_with("OpenCL ")) {
    version.remove_prefix(version.find(' ') + 1);
    take_text(device.version, version.substr(0, version.find_first_not_of("0123456789.")));
  }
  if (const auto type = properties.find("CL_DEVICE_TYPE"); type != properties.end()) {
    if (const auto* names = std::get_if<std::vector<std::string>>(&type->second)) {
      const auto has = [&](const char* name) { return std::ranges::count(*names, name) != 0; };
      // A simulator claims every type, and runs on the CPU.
      device.type = has("CL_DEVICE_TYPE_CPU")   ? DeviceType::cpu
                    : has("CL_DEVICE_TYPE_GPU") ? DeviceType::gpu
                                                : DeviceType::accelerator;
    }
  }
  device.compute_units =
      within(number_property(properties, "CL_DEVICE_MAX_COMPUTE_UNITS"), 1, kMostRealUnits);
  device.clock_mhz = within(number_property(properties, "CL_DEVICE_MAX_CLOCK_FREQUENCY"), kLowestRealClockMhz,
                            kHighestRealClockMhz);
  if (const auto bytes = number_property(properties, "CL_DEVICE_GLOBAL_MEM_SIZE"); bytes > 0) {
    device.memory_bytes = bytes;
  }
  if (const auto list = properties.find("CL_DEVICE_EXTENSIONS"); list != properties.end()) {
    if (const auto* text = std::get_if<std::string>(&list->second)) {
      std::istringstream words(*text);
      device.extensions.emplace(std::istream_iterator<std::string>(words),
                                std::istream_iterator<std::string>());
    }
  }
}

void summarise_cuda(Device& device) {
  const auto attribute = [&](const std::string& name) {
    return number_property(device.properties, "CU_DEVICE_ATTRIBUTE_" + name);
  };
  device.vendor = "NVIDIA";
  device.type = DeviceType::gpu;
  const auto major = attribute("COMPUTE_CAPABILITY_MAJOR");
  const auto minor = attribute("COMPUTE_CAPABILITY_MINOR");
  if (major && minor) device.version = std::to_string(*major) + "." + std::to_string(*minor);
  device.compute_units = within(attribute("MULTIPROCESSOR_COUNT"), 1, kMostRealUnits);
  device.clock_mhz =
      within((attribute("CLOCK_RATE").value_or(0) + 500) / 1000, kLowestRealClockMhz, kHighestRealClockMhz);
}

}  // namespace

std::optional<std::uint64_t> number_property(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  if (found == properties.end()) return std::nullopt;
  if (const auto* flag = std::get_if<bool>(&found->second)) return *flag ? 1 : 0;
  if (const auto* large = std::get_if<std::uint64_t>(&found->second)) return *large;
  if (const auto* number = std::get_if<std::int64_t>(&found->second); number != nullptr && *number >= 0) {
    return *number;
  }
  return std::nullopt;
}

std::string_view text_property(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  const auto* text = found == properties.end() ? nullptr : std::get_if<std::string>(&found->second);
  return text == nullptr ? std::string_view() : *text;
}

bool has_extension(const Device& device, std::string_view extension) {
  return device.extensions && std::ranges::count(*device.extensions, extension) != 0;
}

void summarise(Device& device) {
  if (device.api == Api::opencl) {
    summarise_opencl(device);
  } else {
    summarise_cuda(device);
  }
}

}  // namespace gpucensus
