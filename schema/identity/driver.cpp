// Driver families, and where each keeps its release.
#include "schema/identity/driver.hpp"

#include "schema/identity/chip.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"
#include "schema/version.hpp"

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

std::string_view leading_letters(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

}  // namespace

Release::Release(Api api, std::string_view version) : text(version) {
  const std::vector<std::uint64_t> numbers = integers_in(version);
  if (!numbers.empty() && numbers[0] < api_info(api).first_release) kind = Kind::api_version;
}

std::partial_ordering compare_releases(const Release& a, const Release& b) {
  if (a.text.empty() || b.text.empty() || a.kind != b.kind ||
      !equal_ignoring_case(leading_letters(a.text), leading_letters(b.text))) {
    return std::partial_ordering::unordered;
  }
  return compare_versions(a.text, b.text);
}

DriverName driver_of(const Device& device) {
  std::string family = family_of(device);
  std::string_view release;
  if (family == "libmali") release = mali_release(device);
  if (family == "Qualcomm") release = word_after(device.driver, "Compiler ");
  return {std::move(family), Release(device.api, release.empty() ? tidy(device.driver) : release)};
}

}  // namespace gpucensus
