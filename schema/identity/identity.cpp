// Builds an entry's id from the host's model and the chip's name.
#include "schema/identity/identity.hpp"

#include <fmt/core.h>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

constexpr std::size_t kMaxSlugLength = 64;

// Where letters are lost (to another script, or to the limit of length) a hash keeps names apart.
std::string slug(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) {
      result += lower(c);
      continue;
    }
    if (!result.empty() && result.back() != '-') result += '-';
    if (c == '+') result += "plus-";
  }
  const bool lossy = result.empty() || result.size() > kMaxSlugLength || !std::ranges::all_of(name, is_ascii);
  result.resize(std::min(result.size(), kMaxSlugLength));
  if (result.ends_with('-')) result.pop_back();
  return lossy ? fmt::format("{}{}{}", result, result.empty() ? "" : "-", short_hash(lower_case(name)))
               : result;
}

std::string model_of(const Host& host) {
  // A Jetson is its module, whichever carrier board it sits on.
  std::string model = tidy(host.module.empty() ? host.model : host.module);
  if (model.empty()) return {};
  model.resize(std::min(model.size(), model.find(" Rev ")));  // Raspberry Pi 5 Model B Rev 1.0
  std::string maker = host.module.empty() ? tidy(host.maker) : "NVIDIA";
  if (maker.empty() || starts_ignoring_case(model, maker.substr(0, maker.find(' ')))) return model;
  if (maker == lower_case(maker) && is_letter(maker[0])) maker[0] = static_cast<char>(maker[0] - 'a' + 'A');
  return maker + " " + model;
}

Identity unplaced(const Host& host, const std::string& model, Api api) {
  const std::string group = fmt::format("{}--{}", slug(model), name_of(api));
  return {.id = group, .group = group, .model = model, .kind = host.kind, .unplaced = true};
}

}  // namespace

Identity identify(const Host& host, const Device& device) {
  Chip chip = chip_of(device);
  const bool computer = host.kind == HostKind::computer || (host.kind == HostKind::unknown && chip.desktop);
  const std::string model = computer ? "" : model_of(host);
  if (!model.empty() && !chip.name_on_model.empty()) chip.name = chip.name_on_model;
  const bool gpu = device.type == DeviceType::gpu;
  std::string own = slug(chip.name);
  // A GPU's id leaves its type out, unless it would then read as another type's.
  if (!gpu || own.ends_with("-cpu") || own.ends_with("-accelerator"))
    own += fmt::format("-{}", name_of(device.type));
  own += fmt::format("-{}", name_of(device.api));
  if (model.empty()) return {own, own, "", computer ? HostKind::computer : host.kind, std::move(chip)};

  Identity identity = unplaced(host, model, device.api);
  identity.unplaced = gpu && chip.vague;
  if (!identity.unplaced) identity.id = slug(model) + "--" + own;
  if (!gpu) identity.group = identity.id;
  identity.chip = std::move(chip);
  return identity;
}

std::string_view vendor_of_host(const Host& host) {
  const std::string names = lower_case(host.maker + host.model + host.module + host.soc);
  return contains(names, "nvidia") || contains(names, "jetson") || contains(names, "tegra") ? "NVIDIA" : "";
}

std::optional<Identity> identify_model(const Host& host, Api api) {
  const std::string model = model_of(host);
  if (model.empty() || host.kind == HostKind::computer) return {};
  return unplaced(host, model, api);
}

}  // namespace gpucensus
