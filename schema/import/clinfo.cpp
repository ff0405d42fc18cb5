// Converts clinfo's values, and turns its platforms and devices into a report.
#include "schema/import/clinfo.hpp"

#include <fmt/core.h>

#include "schema/properties.hpp"
#include "schema/report_json.hpp"
#include "schema/rules/extensions.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

// "OpenCL C:0x400000 OpenCL C:0x401000": a name may hold spaces.
std::optional<Property> named_versions(std::string_view text) {
  std::vector<std::string> items;
  while (!text.empty()) {
    const std::size_t colon = text.find(':');
    const std::size_t end = std::min(text.find(' ', colon), text.size());
    if (colon == text.npos) return {};
    const auto packed = parse_integer(text.substr(colon + 1, end - colon - 1));
    if (!packed) return {};
    items.push_back(fmt::format("{}:{}.{}.{}", text.substr(0, colon), *packed >> 22, *packed >> 12 & 0x3FF,
                                *packed & 0xFFF));
    text = trim(text.substr(end));
  }
  return items;
}

std::optional<Property> numbers(std::string_view text) {
  std::vector<std::uint64_t> items;
  for (const std::string_view word : split(text, " ")) {
    const auto number = parse_integer(word);
    if (!number) return {};
    items.push_back(*number);
  }
  return items;
}

std::optional<Property> constants(std::string_view text, PropertyKind kind) {
  const std::vector<std::string_view> names = split(text, " |");
  if (!std::ranges::all_of(names, [](std::string_view name) { return name.starts_with("CL_"); })) return {};
  if (kind == PropertyKind::constants) return std::vector<std::string>(names.begin(), names.end());
  if (names.size() != 1) return {};
  return std::string(names.front());
}

std::optional<Property> convert(const PropertyInfo& info, std::string_view text) {
  if (is_failed_query(text)) return Property();
  switch (info.kind()) {
    case PropertyKind::text:
      return std::string(text);
    case PropertyKind::boolean:
      if (text != "CL_TRUE" && text != "CL_FALSE") return {};
      return text == "CL_TRUE";
    case PropertyKind::number:
      if (const auto number = parse_integer(text)) return *number;
      return {};
    case PropertyKind::numbers:
      return numbers(text);
    case PropertyKind::texts:
      return info.type == OpenClType::named_versions ? named_versions(text) : std::nullopt;
    default:
      return constants(text, info.kind());
  }
}

// OpenCL 2.0 gave this query a second name, and clinfo prints one of the two.
void add_aliases(Properties& properties) {
  if (const auto found = properties.find("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"); found != properties.end()) {
    properties.insert_or_assign("CL_DEVICE_QUEUE_PROPERTIES", found->second);
  }
}

// Every clinfo prints a device's extensions last, so a list cut short would pass for missing extensions.
void check_ending(const Device& device, std::string_view last_line) {
  if (!device.extensions) return;
  const std::string_view list = text_property(device.properties, "CL_DEVICE_EXTENSIONS");
  if (!list.empty() && last_line.ends_with(list) &&
      std::ranges::count(known_extensions(), device.extensions->back()) == 0) {
    cut_off("clinfo", "it stops in the middle of a list of extensions");
  }
  const auto found = device.properties.find("CL_DEVICE_EXTENSIONS_WITH_VERSION");
  const auto* versions =
      found == device.properties.end() ? nullptr : std::get_if<std::vector<std::string>>(&found->second);
  if (versions && contains(last_line, "cl_") && versions->size() < device.extensions->size()) {
    cut_off("clinfo", "it stops in the middle of a list of extensions");
  }
}

}  // namespace

bool is_failed_query(std::string_view value) {
  return value.starts_with('<') && (contains(value, " : error ") || contains(value, " : size mismatch"));
}

void take_raw(Properties& properties, std::string_view name, std::string_view value) {
  const PropertyInfo* info = find_property(name);
  if (!info || info->api != Api::opencl) return;
  // Refused here, before a platform's value is copied to each of its devices.
  if (value.size() > kMaxTextLength)
    throw InvalidImport(fmt::format("{} is longer than {} bytes", name, kMaxTextLength));
  if (auto property = convert(*info, trim(value)))
    properties.try_emplace(std::string(name), std::move(*property));
}

Properties& ClinfoPlatform::add_device() {
  check_device_count(devices.size() + 1);
  return devices.emplace_back();
}

void ClinfoPlatform::state_devices(std::string_view count) {
  stated_devices = is_failed_query(count) ? 0 : parse_integer(count);
}

ClinfoPlatform& ClinfoOutput::add_platform() {
  check_device_count(platforms.size() + 1);
  return platforms.emplace_back();
}

void ClinfoOutput::state_platforms(std::string_view count) {
  if (stated_platforms)
    throw InvalidImport("the file holds more than one run of clinfo: import each on its own");
  stated_platforms = parse_integer(count);
}

Report ClinfoOutput::finish(std::string_view last_line) const {
  if (stated_platforms > platforms.size()) {
    cut_off("clinfo",
            fmt::format("it announces {} platforms and describes {}", *stated_platforms, platforms.size()));
  }
  Report report{.source = {"clinfo", {}}};
  for (const ClinfoPlatform& platform : platforms) {
    if (stated_platforms && !platform.stated_devices)
      cut_off("clinfo", "a platform's devices are not listed");
    if (platform.stated_devices > platform.devices.size()) {
      cut_off("clinfo", fmt::format("it announces {} devices and describes {}", *platform.stated_devices,
                                    platform.devices.size()));
    }
    for (const Properties& properties : platform.devices) {
      check_device_count(report.devices.size() + 1);
      for (const char* needed : {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_NAME", "CL_DEVICE_TYPE"}) {
        if (!properties.contains(needed))
          cut_off("clinfo", fmt::format("device {} has no {}", report.devices.size(), needed));
      }
      Device& device = report.devices.emplace_back(Device{.properties = properties});
      device.properties.insert(platform.properties.begin(), platform.properties.end());
      device.properties.insert(loader.begin(), loader.end());
      add_aliases(device.properties);
      summarise(device);
    }
  }
  if (!report.devices.empty()) {
    check_ending(report.devices.back(), last_line);
  } else if (stated_platforms) {
    report.runtimes = {
        {Api::opencl, RuntimeStatus::absent, platforms.empty() ? "no platforms" : "no devices"}};
  } else {
    cut_off("clinfo", "it describes no device");
  }
  return report;
}

}  // namespace gpucensus::importing
