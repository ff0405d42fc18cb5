// Reads `clinfo --json`, where `devices[i].online` belongs to `platforms[i]`.
#include "schema/import/clinfo.hpp"
#include "schema/properties.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

using Kind = JsonNode::Kind;

// One key is " raw ", with the spaces.
const std::string& raw_member(const JsonNode& object) {
  return object["raw"].kind == Kind::null ? object[" raw "].text : object["raw"].text;
}

std::string raw_spelling(const JsonNode& value, PropertyKind kind) {
  if (value.kind == Kind::boolean) return value.text == "true" ? "CL_TRUE" : "CL_FALSE";
  if (value.kind != Kind::list && value.kind != Kind::object) return value.text;
  if (value.kind == Kind::object && kind == PropertyKind::number) return raw_member(value);

  std::string joined;
  for (const JsonNode& child : value.children) {
    if (value.kind == Kind::list) {
      joined += child.text + ' ';
    } else if (kind == PropertyKind::texts) {
      joined += child.key + ':' + raw_member(child) + ' ';
    } else if (child.kind == Kind::list) {  // a bit field's names, beside its raw number
      return raw_spelling(child, kind);
    }
  }
  return joined;
}

void take_all(Properties& properties, const JsonNode& object) {
  for (const JsonNode& member : object.children) {
    const PropertyInfo* info = find_property(member.key);
    if (info && member.kind != Kind::null)
      take_raw(properties, member.key, raw_spelling(member, info->kind()));
  }
}

}  // namespace

std::optional<Report> read_clinfo_json(const JsonNode& root) {
  if (root["platforms"].kind != Kind::list) return {};
  const std::vector<JsonNode>& platforms = root["platforms"].children;
  const auto is_named = [](const JsonNode& one) { return one["CL_PLATFORM_NAME"].kind == Kind::text; };
  if (!std::ranges::all_of(platforms, is_named)) {
    if (root["devices"].kind != Kind::list) return {};
    throw InvalidImport("clinfo's output names no platform: run it without -d or --prop");
  }

  const std::vector<JsonNode>& device_lists = root["devices"].children;
  ClinfoOutput output{.stated_platforms = platforms.size()};
  take_all(output.loader, root["icd_loader"]);
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    ClinfoPlatform& platform = output.add_platform();
    take_all(platform.properties, platforms[i]);
    if (i >= device_lists.size()) continue;
    for (const JsonNode& device : device_lists[i]["online"].children) take_all(platform.add_device(), device);
    platform.stated_devices = platform.devices.size();
  }
  return output.finish();
}

}  // namespace gpucensus::importing
