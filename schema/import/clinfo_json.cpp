// Reads `clinfo --json`, where `devices[i].online` belongs to `platforms[i]`.
#include "schema/import/clinfo.hpp"
#include "schema/properties.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

// One key is " raw ", with the spaces.
std::string raw_member(const OrderedJson& object) {
  return scalar_text(member(object, object.contains("raw") ? "raw" : " raw "));
}

std::string raw_spelling(const OrderedJson& value, PropertyKind kind) {
  if (value.is_boolean()) return value.get<bool>() ? "CL_TRUE" : "CL_FALSE";
  if (!value.is_structured()) return scalar_text(value);
  if (value.is_object() && kind == PropertyKind::number) return raw_member(value);

  std::string joined;
  for (const auto& [key, child] : value.items()) {
    if (value.is_array()) {
      joined += scalar_text(child) + ' ';
    } else if (kind == PropertyKind::texts) {
      joined += key + ':' + raw_member(child) + ' ';
    } else if (child.is_array()) {  // a bit field's names, beside its raw number
      return raw_spelling(child, kind);
    }
  }
  return joined;
}

void take_all(Properties& properties, const OrderedJson& object) {
  for (const auto& [key, value] : object.items()) {
    const PropertyInfo* info = find_property(key);
    if (info && !value.is_null()) take_raw(properties, key, raw_spelling(value, info->kind()));
  }
}

}  // namespace

std::optional<Report> read_clinfo_json(const OrderedJson& root) {
  if (!member(root, "platforms").is_array()) return {};
  const auto platforms = items(member(root, "platforms"));
  const auto is_named = [](const OrderedJson& one) { return member(one, "CL_PLATFORM_NAME").is_string(); };
  if (!std::ranges::all_of(platforms, is_named)) {
    if (!member(root, "devices").is_array()) return {};
    throw InvalidImport("clinfo's output names no platform: run it without -d or --prop");
  }

  const auto device_lists = items(member(root, "devices"));
  ClinfoOutput output{.stated_platforms = platforms.size()};
  take_all(output.loader, member(root, "icd_loader"));
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    ClinfoPlatform& platform = output.add_platform();
    take_all(platform.properties, platforms[i]);
    if (i >= device_lists.size()) continue;
    for (const OrderedJson& device : items(member(device_lists[i], "online")))
      take_all(platform.add_device(), device);
    platform.stated_devices = platform.devices.size();
  }
  return output.finish();
}

}  // namespace gpucensus::importing
