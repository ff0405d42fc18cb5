// Reads the kernel's thermal zones, hardware monitors and power supplies.
#include "probe/host/conditions.hpp"

#include <cmath>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

// Most sensors count thousandths of a degree, batteries tenths, and some phones' zones whole degrees.
// One that is switched off gives an error, 0 or an absurd number.
std::optional<double> celsius(std::string_view reading) {
  constexpr double kHottest = 130;
  const double number = parse_decimal(reading).value_or(0);
  const double degrees = number >= 1000 ? number / 1000 : number > kHottest ? number / 10 : number;
  if (degrees <= 0 || degrees > kHottest) return std::nullopt;
  return std::round(10 * degrees) / 10;
}

}  // namespace

Thermometer::Thermometer(Root root) : root_(std::move(root)) {
  std::vector<std::pair<std::string, std::string>> named_files{
      {"battery", "/sys/class/power_supply/battery/temp"}};
  for (const std::string& zone : root_.list("/sys/class/thermal", "thermal_zone")) {
    named_files.emplace_back(root_.read(zone + "/type"), zone + "/temp");
  }
  for (const std::string& monitor : root_.list("/sys/class/hwmon")) {
    named_files.emplace_back(root_.read(monitor + "/name"), monitor + "/temp1_input");
  }
  // Qualcomm's "soc", with no suffix, is the battery's state of charge.
  for (const char* marks : {"gpu g3d", "cpu soc-therm soc_therm pkg_temp coretemp k10temp big", "battery"}) {
    for (const auto& sensor : named_files) {
      const auto is_marked = [&](std::string_view mark) {
        return contains_ignoring_case(sensor.first, mark);
      };
      if (std::ranges::any_of(split(marks, " "), is_marked)) sensors_.push_back(sensor.second);
    }
    if (read()) return;
    sensors_.clear();
  }
}

std::optional<double> Thermometer::read() const {
  std::optional<double> hottest;
  for (const std::string& sensor : sensors_) hottest = std::max(hottest, celsius(root_.read(sensor)));
  return hottest;
}

std::optional<bool> is_on_battery(const Root& root) {
  std::optional<bool> on_battery;
  for (const std::string& supply : root.list("/sys/class/power_supply")) {
    if (root.read(supply + "/scope") == "Device") continue;  // such as a mouse's battery
    if (root.read(supply + "/type") != "Battery") {
      if (root.read(supply + "/online") == "1") return false;
    } else if (const std::string status = root.read(supply + "/status");
               !status.empty() && status != "Unknown") {
      on_battery = on_battery == true || status == "Discharging";
    }
  }
  return on_battery;
}

}  // namespace gpucensus
