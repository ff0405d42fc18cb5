// The spellings that drivers use for a chip, and the name each one stands for.
#include "schema/identity/chip.hpp"

#include <fmt/core.h>

#include <span>

#include "schema/summary.hpp"
#include "schema/text.hpp"

namespace gpucensus {
namespace {

struct Alias {
  std::string_view spelling;
  std::string_view name;
};

// Sought in the chip's name first, since a layered driver such as PoCL may give itself as the vendor.
constexpr Alias kVendors[] = {{"nvidia", "NVIDIA"},
                              {"geforce", "NVIDIA"},
                              {"intel", "Intel"},
                              {"radeon", "AMD"},
                              {"amd", "AMD"},
                              {"advanced micro", "AMD"},
                              {"adreno", "Qualcomm"},
                              {"qualcomm", "Qualcomm"},
                              {"mali", "Arm"},
                              {"powervr", "Imagination"},
                              {"imagination", "Imagination"},
                              {"apple", "Apple"},
                              {"videocore", "Broadcom"},
                              {"broadcom", "Broadcom"},
                              {"vivante", "Vivante"},
                              {"xclipse", "Samsung"},
                              {"musa", "Moore Threads"},
                              {"moore threads", "Moore Threads"}};

// Drivers older than a product give its code name.
constexpr Alias kMaliCodes[] = {{"LODX", "G610"}, {"TODX", "G710"}};
constexpr Alias kTegraCodes[] = {{"GK20A", "Tegra K1"},
                                 {"GM20B", "Tegra X1"},
                                 {"GP10B", "Tegra X2"},
                                 {"GV11B", "Xavier"},
                                 {"GA10B", "Orin"}};
// Mesa's names for the graphics of AMD's processors, and the codes that AMD's own driver gives.
constexpr Alias kAmdCodes[] = {
    {"renoir", "gfx90c"}, {"rembrandt", "gfx1035"}, {"raphael_mendocino", "gfx1036"}};

// Names that many chips share. A code in brackets after them is all that tells those apart.
constexpr std::string_view kGenericNames[] = {"AMD Radeon Graphics", "Intel Graphics", "Intel HD Graphics",
                                              "Intel UHD Graphics"};

// Words that one driver adds and another does not.
constexpr std::string_view kNoise[] = {"Mesa ", " Compute Engine", " NEO", " Rogue", " OpenCL Device"};

std::string_view resolve(std::span<const Alias> aliases, std::string_view spelling) {
  const auto found = std::ranges::find(aliases, spelling, &Alias::spelling);
  return found == aliases.end() ? spelling : found->name;
}

std::string vendor_of(std::string_view name, std::string_view claimed) {
  for (const std::string_view text : {name, claimed}) {
    for (const Alias& vendor : kVendors) {
      if (contains_ignoring_case(text, vendor.spelling)) return std::string(vendor.name);
    }
  }
  return lower_case(claimed) == "arm" ? "Arm" : tidy(claimed);
}

Chip family_member(std::string_view family, std::string clues, const Device& device) {
  if (device.compute_units) {
    clues += fmt::format("{}{} unit{}", clues.empty() ? "" : ", ", *device.compute_units,
                         *device.compute_units == 1 ? "" : "s");
  }
  return {.name = clues.empty() ? std::string(family) : fmt::format("{} ({})", family, clues), .vague = true};
}

// Qualcomm's driver may give the model only in its version string, or nowhere. Mesa says FD650.
Chip adreno(const std::string& name, const Device& device) {
  if (name.starts_with("FD")) return {"Adreno " + name.substr(2)};
  for (const std::string& text : {name, tidy(text_property(device.properties, "CL_DEVICE_VERSION"))}) {
    const std::string_view model = word_after(text, "Adreno ");
    if (std::ranges::any_of(model, is_digit)) return {fmt::format("Adreno {}", model)};
  }
  // An update may raise the minor version, so only the major one is a clue.
  const std::string_view version =
      device.version.empty() ? word_after(device.driver, "OpenCL ") : device.version;
  const bool known = !version.empty() && is_digit(version[0]);
  return family_member("Adreno", known ? fmt::format("OpenCL {}.x", version[0]) : "", device);
}

// Drops the revision (r0p0), the core count (MC4) and the driver's name, which come and go.
Chip mali(std::string_view name) {
  const std::string_view model = word_after(name, "Mali-");
  return {fmt::format("Mali-{}", resolve(kMaliCodes, model.substr(0, model.find('-'))))};
}

// PoCL puts its back end and the LLVM target first: pthread-skylake-avx512-Intel(R) Xeon(R).
Chip cpu(std::string_view name) {
  if (starts_ignoring_case(name, "pthread") || name.starts_with("cpu-") || name.starts_with("basic") ||
      name == "cpu") {
    const std::size_t brand = name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ ");
    const std::size_t dash = brand == std::string_view::npos ? name.find('-') : name.rfind('-', brand);
    if (dash == std::string_view::npos) return {.name = "CPU", .vague = true};
    name.remove_prefix(dash + 1);
  }
  return {std::string(name.substr(0, name.find(" (")))};
}

// Brackets hold kernel and LLVM versions, a driver's name or a code for the chip.
Chip without_brackets(const std::string& name, std::string_view driver_name) {
  const std::size_t open = std::min(name.find(" ("), name.find(" ["));
  const std::string base = name.substr(0, open);
  if (std::ranges::count(kGenericNames, base) == 0) return {base};
  std::string code = open == std::string::npos ? std::string(driver_name) : lower_case(name.substr(open + 2));
  for (const std::string_view driver : {"radeonsi, ", "radv "}) {
    if (code.starts_with(driver)) code.erase(0, driver.size());
  }
  code.resize(std::min(code.size(), code.find_first_of(",)]")));
  if (code.empty()) return {.name = base, .vague = true};
  return {fmt::format("{} ({})", base, resolve(kAmdCodes, code))};
}

Chip other(std::string name, const Device& device) {
  // AMD's driver gives a code such as gfx90a:xnack- as the name, and the product's in an extension.
  std::string code;
  if (name.starts_with("gfx")) code = name.substr(0, name.find(':'));
  if (std::string board = tidy(text_property(device.properties, "CL_DEVICE_BOARD_NAME_AMD"));
      !board.empty()) {
    name = std::move(board);
  } else if (!code.empty()) {
    return family_member("AMD " + code, "", device);
  }
  for (const std::string_view noise : kNoise) {
    if (const std::size_t at = name.find(noise); at != std::string::npos) name.erase(at, noise.size());
  }
  if (name.starts_with("Radeon")) name.insert(0, "AMD ");
  return without_brackets(name, code);
}

// Drivers since 465 put "NVIDIA" before the name, and earlier ones do not.
void name_nvidia(Chip& chip, const Device& device) {
  const std::string product(
      resolve(kTegraCodes, std::string_view(chip.name).substr(chip.name.starts_with("NVIDIA ") ? 7 : 0)));
  const bool tegra = product == "Thor" || std::ranges::count(kTegraCodes, product, &Alias::name) != 0;
  chip.name = "NVIDIA " + product;
  chip.desktop = !tegra;
  // Every module of these two families has the same name. The count of units tells some apart, but a power
  // mode can halve it, so it serves only where the module is not known.
  if (product != "Orin" && product != "Xavier") return;
  chip.name_on_model = chip.name;
  chip.name = family_member(chip.name, "", device).name;
}

}  // namespace

Chip chip_of(const Device& device) {
  std::string name = tidy(device.name);
  if (const std::size_t open = name.find('('); name.starts_with("zink") && open != std::string::npos) {
    name = name.substr(open + 1, name.size() - open - 2);  // zink Vulkan 1.3(the real name)
  }
  const bool is_adreno =
      name.find("Adreno") != std::string::npos || (name.starts_with("FD") && is_digit(name[2]));
  Chip chip = device.type == DeviceType::cpu            ? cpu(name)
              : is_adreno                               ? adreno(name, device)
              : name.find("Mali-") != std::string::npos ? mali(name)
                                                        : other(name, device);
  if (chip.name.empty()) chip = {.name = "Unnamed device", .vague = true};
  const std::string_view sole_vendor = api_info(device.api).sole_vendor;
  chip.vendor = vendor_of(chip.name, sole_vendor.empty() ? device.vendor : sole_vendor);
  chip.desktop = chip.vendor == "AMD" || chip.vendor == "Intel" || chip.vendor == "Apple" ||
                 chip.vendor == "Moore Threads";
  if (chip.vendor == "NVIDIA" && device.type == DeviceType::gpu) name_nvidia(chip, device);
  return chip;
}

}  // namespace gpucensus
