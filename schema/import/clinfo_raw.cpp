// Reads `clinfo --raw`: "NAME value" for each platform, then "[SUFFIX/n] NAME value" for each of its devices.
#include "schema/import/clinfo.hpp"
#include "schema/text.hpp"

namespace gpucensus::importing {
namespace {

struct RawRow {
  std::string_view tag;  // as in "NV/0"; "NV/*" speaks of the platform
  std::string_view name;
  std::string_view value;
};

RawRow parse_raw_row(std::string_view line) {
  RawRow row;
  if (const std::size_t close = line.find(']'); line.starts_with('[') && close != line.npos) {
    row.tag = line.substr(1, close - 1);
    line = trim(line.substr(close + 1));
  }
  row.name = line.substr(0, line.find_first_of(kSpaces));
  row.value = trim(line.substr(row.name.size()));
  return row;
}

bool is_raw(std::string_view line) {
  const RawRow row = parse_raw_row(line);
  return row.name == "#PLATFORMS" || (!row.tag.empty() && row.name == "CL_DEVICE_NAME");
}

}  // namespace

std::optional<Report> read_clinfo_raw(const Text& text) {
  if (std::ranges::none_of(text.lines, is_raw)) return {};
  ClinfoOutput output;
  // Two platforms can share a suffix, so they are matched by their order.
  std::size_t headings = 0;
  bool offline = false;
  for (const std::string_view line : text.lines) {
    const auto [tag, name, value] = parse_raw_row(line);
    if (name == "#PLATFORMS") {
      output.state_platforms(value);
    } else if (name.starts_with("CL_ICDL_")) {
      take_raw(output.loader, name, value);
    } else if (name == "CL_PLATFORM_NAME") {
      if (tag.empty() || ++headings > output.platforms.size())
        take_raw(output.add_platform().properties, name, value);
      offline = false;
    } else if (name.starts_with("CL_PLATFORM_") && !output.platforms.empty()) {
      take_raw(output.platforms.back().properties, name, value);
    } else if (name == "#OFFDEVICES") {
      offline = true;
    } else if (headings > 0 && !tag.empty() && !offline) {
      ClinfoPlatform& platform = output.platforms[headings - 1];
      if (name == "#DEVICES") platform.state_devices(value);
      if (name == "CL_DEVICE_NAME") platform.add_device();
      if (!platform.devices.empty()) take_raw(platform.devices.back(), name, value);
    }
  }
  return output.finish(text.ends_with_line_break ? "" : text.lines.back());
}

}  // namespace gpucensus::importing
