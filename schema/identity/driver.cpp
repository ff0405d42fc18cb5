// Driver families, where each keeps its version, and the order of versions.
#include "schema/identity/driver.hpp"

#include "schema/identity/chip.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct Family {
  std::string_view clue;  // in the platform's name, the library's, or the driver's version
  std::string_view name;
};

// Drivers that serve several makers' chips come first.
constexpr Family kFamilies[] = {{"rusticl", "Rusticl"},   {"clvk", "clvk"},
                                {"clover", "Clover"},     {"MesaOpenCL", "Clover"},
                                {"pocl", "PoCL"},         {"Portable Computing Language", "PoCL"},
                                {"oclgrind", "Oclgrind"}, {"OpenCLOn12", "OpenCLOn12"},
                                {"beignet", "Beignet"},   {"Intel Gen OCL", "Beignet"},
                                {"Apple", "Apple"},       {"(HSA", "ROCm"}};

std::string family_of(const Device& device) {
  if (const std::string_view only = api_info(device.api).driver_family; !only.empty())
    return std::string(only);
  const std::string_view texts[] = {text_property(device.properties, "CL_PLATFORM_NAME"), device.library,
                                    device.driver};
  for (const Family& family : kFamilies) {
    if (std::ranges::any_of(texts, [&](auto text) { return contains_ignoring_case(text, family.clue); }))
      return std::string(family.name);
  }
  // One maker's driver may run on another's processor, as Intel's does on AMD's.
  if (device.type != DeviceType::gpu && !texts[0].empty()) return tidy(texts[0]);
  // Mesa's spellings, for a report that does not name its platform.
  if (contains_ignoring_case(device.name, "(Panfrost)") || device.name.starts_with("zink") ||
      device.name.starts_with("FD"))
    return "Rusticl";
  const std::string vendor = chip_of(device).vendor;
  if (vendor == "Arm" && device.type == DeviceType::gpu) return "libmali";
  return vendor.empty() ? tidy(texts[0]) : vendor;
}

// Mali's driver version is that of OpenCL. The release is in "OpenCL 3.0 v1.r32p1-01eac0.efd03ad2".
std::string_view mali_release(const Device& device) {
  const std::string_view release = word_after(text_property(device.properties, "CL_DEVICE_VERSION"), " v1.");
  return release.substr(0, release.find('.'));
}

// A run of digits or of letters, taken off the front of `text`. Anything else separates.
std::string_view take_part(std::string_view& text) {
  while (!text.empty() && !is_digit(text[0]) && !is_letter(text[0])) text.remove_prefix(1);
  if (text.empty()) return {};
  const auto end = std::ranges::find_if_not(text, is_digit(text[0]) ? is_digit : is_letter);
  const std::string_view part(text.begin(), end);
  text.remove_prefix(part.size());
  return part;
}

enum class PartKind { pre_release, end, word, number };

PartKind kind_of(std::string_view part) {
  if (part.empty()) return PartKind::end;
  if (is_digit(part[0])) return PartKind::number;
  constexpr std::string_view kPreReleases[] = {"alpha", "beta", "dev", "devel", "pre", "rc"};
  return std::ranges::count(kPreReleases, lower_case(part)) != 0 ? PartKind::pre_release : PartKind::word;
}

}  // namespace

DriverName driver_of(const Device& device) {
  DriverName driver{family_of(device), tidy(device.driver)};
  std::string_view release;
  if (driver.family == "libmali") release = mali_release(device);
  if (driver.family == "Qualcomm") release = word_after(device.driver, "Compiler ");
  if (!release.empty()) driver.version = release;
  return driver;
}

std::weak_ordering compare_versions(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    std::string_view x = take_part(a);
    std::string_view y = take_part(b);
    const PartKind kind = kind_of(x);
    if (const auto order = kind <=> kind_of(y); order != 0) return order;
    if (kind == PartKind::number) {
      x.remove_prefix(std::min(x.size(), x.find_first_not_of('0')));
      y.remove_prefix(std::min(y.size(), y.find_first_not_of('0')));
      if (x.size() != y.size()) return x.size() <=> y.size();
    }
    if (const auto order = lower_case(x) <=> lower_case(y); order != 0) return order;
  }
  return std::weak_ordering::equivalent;
}

}  // namespace gpucensus
