// Words and figures for people.
#include "schema/display.hpp"

#include <fmt/format.h>

#include "schema/text.hpp"

namespace gpucensus {
namespace {

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

struct PropertyText {
  std::string operator()(std::monostate) const { return "(the query failed)"; }
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  template <class T>
  std::string operator()(const std::vector<T>& list) const {
    return list.empty() ? "(none)" : fmt::format("{}", fmt::join(list, ", "));
  }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

}  // namespace

std::string_view api_title(Api api) { return api_info(api).title; }

std::string api_version(Api api, std::string_view version) {
  return joined({std::string(api_title(api)), std::string(version)}, api_info(api).version_prefix);
}

std::string_view type_title(DeviceType type) {
  constexpr const char* kTitles[] = {"GPU", "CPU", "accelerator"};
  return kTitles[static_cast<int>(type)];
}

std::string_view status_words(Status status) {
  constexpr const char* kWords[] = {"ok",      "wrong output", "did not compile", "error",
                                    "crashed", "timed out",    "unsupported",     "skipped"};
  return kWords[static_cast<int>(status)];
}

std::string_view runtime_words(RuntimeStatus status) {
  constexpr const char* kWords[] = {"works", "not available", "installed but unusable", "its driver failed",
                                    "not probed"};
  return kWords[static_cast<int>(status)];
}

std::string format_figure(double value) {
  if (value < 999.5 || value >= 1e15)
    return value == 0                        ? "0"
           : value >= 99.95 && value < 999.5 ? fmt::format("{:.0f}", value)
                                             : fmt::format("{:#.3g}", value);
  std::string digits = fmt::format("{:.0f}", value);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string format_bytes(std::uint64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

std::string format_property(std::string_view name, const Property& value) {
  std::string text = std::visit(PropertyText(), value);
  const std::uint64_t number = std::strtoull(text.c_str(), nullptr, 10);
  if (text != std::to_string(number)) return text;
  if (name.ends_with("_SIZE") && number >= 1 << 20) return text + " (" + format_bytes(number) + ")";
  if (name.ends_with("VENDOR_ID")) return fmt::format("{:#x}", number);
  if (!contains(name, "NUMERIC_VERSION")) return text;
  return fmt::format("{}.{}.{}", number >> 22, (number >> 12) & 0x3FF, number & 0xFFF);
}

std::string host_line(const Host& host) {
  const bool model_names_maker = contains_ignoring_case(host.model, host.maker);
  return joined({joined({model_names_maker ? "" : host.maker, host.model}, " "), host.marketing_name,
                 host.module, host.soc, joined({host.os, host.os_version}, " "),
                 host.l4t.empty() ? "" : "L4T " + host.l4t, host.arch},
                ", ");
}

std::string conditions_line(const Host& host) {
  return joined(
      {host.power_mode.empty() ? "" : "power mode " + host.power_mode,
       host.temperature_c ? fmt::format("{:.0f} °C at the start", *host.temperature_c) : "",
       host.on_battery == true ? "on battery" : "",
       host.launched_by.empty() || host.launched_by == "shell" ? "" : "launched by " + host.launched_by},
      ", ");
}

std::string device_line(const Device& device) {
  return joined({api_version(device.api, device.version), std::string(type_title(device.type)),
                 device.driver.empty() ? "" : "driver " + device.driver,
                 device.compute_units ? fmt::format("{} compute units", *device.compute_units) : "",
                 device.clock_mhz ? fmt::format("{} MHz", *device.clock_mhz) : "",
                 device.memory_bytes ? format_bytes(*device.memory_bytes) : ""},
                ", ");
}

std::string result_notes(const Result& result) {
  const std::string notes = result_notes(result.metrics, result.detail);
  return joined({result.disturbed ? "disturbed by other work" : "", notes}, "; ");
}

std::string result_notes(Metrics metrics, const std::string& detail) {
  const auto take = [&](const char* name) {
    const auto node = metrics.extract(name);
    return node ? std::optional(node.mapped()) : std::nullopt;
  };
  std::vector<std::string> parts;
  if (const auto share = take("share_of_limit"))
    parts.push_back(fmt::format("{:.0f}% of the hardware's limit", 100 * *share));
  const auto alone = take("kernel_ms");
  const auto whole = take("frame_ms");
  const auto reference = take("reference_ms");
  const auto speedup = take("speedup");
  if (alone && whole && reference) {
    parts.push_back(fmt::format("1080p: {} ms, {} with transfers, {} in plain C++", format_figure(*alone),
                                format_figure(*whole), format_figure(*reference)));
  } else if (speedup) {
    parts.push_back(format_figure(*speedup) + "x plain C++, with transfers");
  }
  std::vector<std::string> others;
  for (const auto& [name, value] : metrics) others.push_back(name);
  std::ranges::stable_sort(others, {}, integers_in);  // so that width2 comes before width16
  for (std::string& name : others) name += ' ' + format_figure(metrics.at(name));
  parts.push_back(joined(others, ", "));
  parts.push_back(detail);
  return joined(parts, "; ");
}

}  // namespace gpucensus
